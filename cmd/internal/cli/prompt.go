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

// readPrompt joins the values of -p into one prompt, reading stdin for "-". It refuses an empty part,
// which most likely comes from an unset variable or a failed command. The rest of the prompt could do
// harm without the missing part.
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
