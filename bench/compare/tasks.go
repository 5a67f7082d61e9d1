//go:build unix

package main

import (
	"bytes"
	"fmt"
	"strings"
)

// A task is one job, as each program is best asked to do it.
type task struct {
	name    string
	cstream []string
	jq      []string // for jq, jaq and gojq
	columns string   // DuckDB's schema, which spares it from guessing one
	sql     string   // over the table "events"; empty if DuckDB sits this one out

	// gist reduces an output to what all must agree on. Nil keeps all of it.
	gist func(output []byte) []byte
}

var tasks = []task{
	{
		name:    "text",
		cstream: []string{"text"},
		// The peers get the flushes, which is right only for streams as regular as these.
		jq:      []string{"-r", `select(.type=="assistant" and (.model_call_id or (.timestamp_ms|not))) | .message.content[0].text`},
		columns: `type:'VARCHAR', model_call_id:'VARCHAR', timestamp_ms:'BIGINT', message:'STRUCT(content STRUCT(text VARCHAR)[])'`,
		sql:     `SELECT message.content[1].text FROM events WHERE type='assistant' AND (model_call_id IS NOT NULL OR timestamp_ms IS NULL)`,
		gist:    func(output []byte) []byte { return bytes.Join(bytes.Fields(output), nil) },
	},
	{
		name:    "tools",
		cstream: []string{"tools"},
		jq: []string{"-r", `select(.type=="tool_call" and .subtype=="completed") | .tool_call | (keys[] | select(endswith("ToolCall"))) as $k` +
			` | [(.[$k].result | if has("success") then "ok" else "failed" end), $k[:-8]] | join("\t")`},
		columns: `type:'VARCHAR', subtype:'VARCHAR', tool_call:'JSON'`,
		sql: `SELECT if(json_exists(tool_call, '$.' || k || '.result.success'), 'ok', 'failed') || chr(9) || k[:-9] FROM (` +
			`SELECT tool_call, list_filter(json_keys(tool_call), lambda k: k LIKE '%ToolCall')[1] AS k FROM events WHERE type='tool_call' AND subtype='completed')`,
		gist: func(output []byte) (gist []byte) {
			for line := range bytes.Lines(output) {
				fields := bytes.Fields(line)
				gist = fmt.Appendln(gist, string(fields[0]) == "ok", string(fields[1]))
			}
			return gist
		},
	},
	{
		name:    "usage",
		cstream: []string{"usage", "--total", "-q", ".total_tokens"},
		jq: []string{"-n", `reduce (inputs | select(.type=="result").usage | values) as $u (0;` +
			` . + $u.inputTokens + $u.outputTokens + $u.cacheReadTokens + $u.cacheWriteTokens)`},
		columns: `type:'VARCHAR', usage:'STRUCT(inputTokens BIGINT, outputTokens BIGINT, cacheReadTokens BIGINT, cacheWriteTokens BIGINT)'`,
		sql:     `SELECT sum(usage.inputTokens + usage.outputTokens + usage.cacheReadTokens + usage.cacheWriteTokens) FROM events WHERE type='result'`,
	},
	{
		name:    ".result",
		cstream: []string{"-q", ".result"},
		jq:      []string{"-r", ".result // empty"},
		columns: `result:'VARCHAR'`,
		sql:     `SELECT result FROM events WHERE result IS NOT NULL`,
	},
	{
		name:    "select",
		cstream: []string{"-q", `select(.type=="tool_call") | .call_id`},
		jq:      []string{"-r", `select(.type=="tool_call") | .call_id`},
	},
	{
		name:    "every field",
		cstream: []string{"--verbatim", "-q", "tojson | utf8bytelength"},
		jq:      []string{"tojson | utf8bytelength"},
	},
}

var startUp = task{name: "start-up", cstream: []string{"-q", ".result"}, jq: []string{"-r", ".result // empty"}}

// command returns the command line with which a peer does the task, or nil.
func (t task) command(peer, input string) []string {
	if peer != "duckdb" {
		return append(append([]string{peer}, t.jq...), input)
	}
	if t.sql == "" {
		return nil
	}
	// COPY writes much faster than the shell prints.
	return []string{peer, "-c", fmt.Sprintf(
		`COPY (WITH events AS (FROM read_ndjson('%s', columns={%s})) %s) TO '/dev/stdout' (FORMAT csv, HEADER false, QUOTE '', ESCAPE '', USE_TMP_FILE false)`,
		strings.ReplaceAll(input, "'", "''"), t.columns, t.sql)}
}
