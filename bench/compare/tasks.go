//go:build unix

package main

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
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

// tasks are those for each agent's stream.
var tasks = map[string][]task{"cursor": cursorTasks, "claude": {claudeUsage}, "codex": {codexUsage}}

var totalTokens = []string{"usage", "--total", "-q", ".total_tokens"}

var cursorTasks = []task{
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
		cstream: totalTokens,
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
		name:    "tojson",
		cstream: []string{"--verbatim", "-q", "tojson | utf8bytelength"},
		jq:      []string{"tojson | utf8bytelength"},
	},
	{
		name:    "del",
		cstream: []string{"--verbatim", "-q", "del(.session_id)"},
		jq:      []string{"-c", "del(.session_id)"},
		gist:    byteCounts, // since only cstream and gojq sort the keys
	},
	{
		name:    "keys",
		cstream: []string{"--verbatim", "-q", "keys"},
		jq:      []string{"-c", "keys"},
	},
}

// byteCounts counts how often each byte occurs.
func byteCounts(output []byte) []byte {
	var counts [256]int
	for _, c := range output {
		counts[c]++
	}
	return fmt.Append(nil, counts)
}

// The peers add up each result's counters, which is wrong for subagents and resumes.
var (
	claudeUsage = task{
		name:    "usage",
		cstream: totalTokens,
		jq: []string{"-n", `reduce (inputs | select(.type=="result").usage) as $u (0;` +
			` . + $u.input_tokens + $u.output_tokens + $u.cache_read_input_tokens + $u.cache_creation_input_tokens)`},
		columns: `type:'VARCHAR', usage:'STRUCT(input_tokens BIGINT, output_tokens BIGINT, cache_read_input_tokens BIGINT, cache_creation_input_tokens BIGINT)'`,
		sql:     `SELECT sum(usage.input_tokens + usage.output_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens) FROM events WHERE type='result'`,
	}
	codexUsage = task{
		name:    "usage",
		cstream: totalTokens,
		jq:      []string{"-n", `reduce (inputs | select(.type=="turn.completed").usage) as $u (0; . + $u.input_tokens + $u.output_tokens)`},
		columns: `type:'VARCHAR', usage:'STRUCT(input_tokens BIGINT, output_tokens BIGINT)'`,
		sql:     `SELECT sum(usage.input_tokens + usage.output_tokens) FROM events WHERE type='turn.completed'`,
	}
)

var startUp = task{name: "start-up", cstream: []string{"-q", ".result"}, jq: []string{"-r", ".result // empty"}}

// command returns the command line with which a program does the task, or nil.
// The builds of cstream are in dir.
func (t task) command(program, dir string, in input) []string {
	switch {
	case program == baseline && in.agent != "cursor", program == "duckdb" && t.sql == "":
		return nil
	case program == baseline, program == "cstream":
		return slices.Concat([]string{filepath.Join(dir, program)}, t.cstream, []string{in.path})
	case program != "duckdb":
		return slices.Concat([]string{program}, t.jq, []string{in.path})
	}
	// COPY writes much faster than the shell prints.
	return []string{program, "-c", fmt.Sprintf(
		`COPY (WITH events AS (FROM read_ndjson('%s', columns={%s})) %s) TO '/dev/stdout' (FORMAT csv, HEADER false, QUOTE '', ESCAPE '', USE_TMP_FILE false)`,
		strings.ReplaceAll(in.path, "'", "''"), t.columns, t.sql)}
}
