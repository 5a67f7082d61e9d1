package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// readPrompt joins the parts of a prompt. An empty part is most likely an unset
// variable or a command that failed, and what is left of the prompt may do harm.
func readPrompt(parts []string, stdin io.Reader) (string, error) {
	parts = slices.Clone(parts)
	for i, part := range parts {
		problem := "the prompt of -p is empty"
		if part == "-" {
			if slices.Contains(parts[i+1:], "-") {
				return "", errors.New("-p - can read stdin only once")
			}
			text, err := io.ReadAll(transform.NewReader(stdin, unicode.BOMOverride(transform.Nop)))
			if err != nil {
				return "", fmt.Errorf("cannot read the prompt: %w", err)
			}
			parts[i], problem = string(text), "the prompt of -p - is empty: there was nothing on stdin"
		}
		if strings.TrimSpace(parts[i]) == "" {
			return "", errors.New(problem)
		}
	}
	return strings.Join(parts, "\n\n"), nil
}
