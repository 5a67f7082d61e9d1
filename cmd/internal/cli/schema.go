package cli

import (
	"fmt"
	"slices"

	"github.com/cstream/cstream/cmd/internal/answer"
	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/decode/agent"
	"github.com/cstream/cstream/internal/argv"
)

func loadSchema(name string) (schema *answer.Schema, err error) {
	text, err := readText(name)
	if err == nil {
		schema, err = answer.NewSchema([]byte(text))
	}
	if err != nil {
		return nil, fmt.Errorf("schema %s: %w", name, verdict.WithoutPath(err))
	}
	return schema, nil
}

// requestSchema tells the agent which schema its answer must fit. It uses the agent's own flag if
// possible, and otherwise adds the schema to the prompt. If the user already passed that flag to the
// agent, the user's value is kept.
func requestSchema(schema *answer.Schema, c *agent.Config) {
	switch flag := c.Agent().SchemaFlag; {
	case flag == "" || schema.ForFlag() == "":
		c.Prompt += "\n\nEnd your answer with one JSON value that fits this JSON Schema:\n\n" + schema.Text
	case argv.FlagValues(c.Args, flag) == nil:
		c.Args = slices.Concat([]string{flag, schema.ForFlag()}, c.Args)
	}
}
