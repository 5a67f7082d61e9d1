package filter

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/itchyny/gojq"
)

// A SyntaxError reports that a query does not compile, and where the mistake is.
type SyntaxError struct {
	Query  string
	Offset int // in bytes
	Err    error
}

func (e *SyntaxError) Error() string { return e.Err.Error() }
func (e *SyntaxError) Unwrap() error { return e.Err }

// A RunError reports that a query failed on one value.
type RunError struct {
	Source string
	Line   int // 0 if the value did not come from a line of an input, as with a total
	Err    error
}

func (e *RunError) Error() string {
	if e.Line == 0 {
		return e.Err.Error()
	}
	return fmt.Sprintf("%s:%d: %v", e.Source, e.Line, e.Err)
}

func (e *RunError) Unwrap() error { return e.Err }

// A HaltError reports that a query called halt or halt_error.
type HaltError struct {
	Status  int
	Message string // to be written to stderr unchanged
}

func (e *HaltError) Error() string { return fmt.Sprintf("the query halted with status %d", e.Status) }

func haltError(halt *gojq.HaltError) *HaltError {
	e, value := &HaltError{Status: halt.ExitCode()}, Output{halt.Value()}
	if text, ok := value.Text(); ok {
		e.Message = text
	} else if !value.IsNull() {
		e.Message = value.String() + "\n"
	}
	return e
}

func parse(expr string) (*gojq.Query, error) {
	if strings.TrimSpace(expr) == "" {
		expr = "."
	}
	tree, err := gojq.Parse(expr)
	if bad := new(gojq.ParseError); errors.As(err, &bad) {
		return nil, &SyntaxError{expr, min(max(0, bad.Offset-len(bad.Token)), len(expr)), err}
	}
	return tree, err
}

// compileError turns gojq's error about an undefined name into a *SyntaxError. gojq gives no
// offset for such an error, so compileError searches the query for the name.
func compileError(expr string, err error) error {
	_, name, undefined := strings.Cut(err.Error(), " not defined: ")
	name, _, _ = strings.Cut(name, "/")
	if name == "keys_unsorted" {
		err = errors.New("there is no keys_unsorted, since keys are always sorted; use keys, or tool.name for the name of a tool call")
	}
	if undefined {
		use := regexp.MustCompile(`(?:^|[^\w.$"])(` + regexp.QuoteMeta(name) + `)\b`)
		if at := use.FindStringSubmatchIndex(expr); at != nil {
			return &SyntaxError{expr, at[2], err}
		}
	}
	return err
}
