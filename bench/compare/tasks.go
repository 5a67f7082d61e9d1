//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A task is one job to time, with the best way to ask each program to do it.
type task struct {
	name    string
	cstream []string
	jq      []string // the arguments for jq, jaq and gojq; nil if they do not do this task
	columns string   // the schema for DuckDB, so that it need not infer the schema
	sql     string   // a query on the table "events"; empty if DuckDB does not do this task
}

// tasksFor returns the tasks to time on an input.
func tasksFor(in input) []task {
	usage, hasPeer := map[string]task{"cursor": cursorUsage, "claude": claudeUsage, "codex": codexUsage}[in.agent]
	if !hasPeer || in.way == arrays || in.way == child {
		usage = task{name: "usage", cstream: totalTokens}
	}
	switch {
	case in.way == arrays && in.agent != "claude":
		return nil
	case in.way == file:
		return append([]task{usage}, views...)
	case in.way == library:
		return []task{usage, {name: copiedEvents}}
	case in.way == small:
		return queries
	case in.way == single:
		return []task{result}
	}
	return []task{usage}
}

var totalTokens = []string{"usage", "--total", "-q", ".total_tokens"}

var cursorUsage = task{
	name:    "usage",
	cstream: totalTokens,
	columns: `type:'VARCHAR', usage:'STRUCT(inputTokens BIGINT, outputTokens BIGINT, cacheReadTokens BIGINT, cacheWriteTokens BIGINT)'`,
	sql:     `SELECT sum(usage.inputTokens + usage.outputTokens + usage.cacheReadTokens + usage.cacheWriteTokens) FROM events WHERE type='result'`,
}

// views are the tasks that only cstream can do. They are compared only with the baseline, whose output
// may differ.
var views = []task{
	{name: "text", cstream: []string{"text"}},
	{name: "tools --json", cstream: []string{"tools", "--json"}},
	{name: "-q .result", cstream: []string{"-q", ".result"}},
	{name: "tools", cstream: []string{"tools"}},
	{name: "gate", cstream: []string{"text", "--fail-if", `.command // "" | test("git push")`}},
	{name: "runs --json", cstream: []string{"runs", "--json"}},
	{name: "report", cstream: []string{"report"}},
}

const search = `[.. | strings | select(test("no such text"))] | length`

var queries = []task{
	{name: "keys", cstream: []string{"--verbatim", "-q", "keys"}, jq: []string{"-c", "keys"}},
	{name: "search", cstream: []string{"--verbatim", "-q", search}, jq: []string{search}},
}

// The peers simply add up the counters of every result. Their totals are therefore wrong for runs that
// have subagents or were resumed.
var (
	claudeUsage = task{
		name:    "usage",
		cstream: totalTokens,
		columns: `type:'VARCHAR', usage:'STRUCT(input_tokens BIGINT, output_tokens BIGINT, cache_read_input_tokens BIGINT, cache_creation_input_tokens BIGINT)'`,
		sql:     `SELECT sum(usage.input_tokens + usage.output_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens) FROM events WHERE type='result'`,
	}
	codexUsage = task{
		name:    "usage",
		cstream: totalTokens,
		columns: `type:'VARCHAR', usage:'STRUCT(input_tokens BIGINT, output_tokens BIGINT)'`,
		sql:     `SELECT sum(usage.input_tokens + usage.output_tokens) FROM events WHERE type='turn.completed'`,
	}
)

var result = task{name: "-q .result", cstream: []string{"-q", ".result"}, jq: []string{"-r", ".result // empty"}}

// command returns the command line with which a program does the task, or nil if the program does not
// do it. dir holds the builds of cstream.
func (t task) command(program, dir string, in input) (words []string) {
	path := in.path
	if in.way == piped {
		words, path = []string{"sh", "-c", `cat "$0" | "$@"`, in.path}, "/dev/stdin"
	}
	switch isOurs := program == baseline || program == "cstream"; {
	case isOurs && in.way == child:
		return slices.Concat([]string{filepath.Join(dir, program)}, t.cstream, []string{"--", "cat", path})
	case program == baseline && in.way == library:
		return nil
	case isOurs && in.way == library:
		return []string{os.Args[0], libraryCommand, t.name, path}
	case isOurs:
		return slices.Concat(words, []string{filepath.Join(dir, program)}, t.cstream, []string{path})
	case program != "duckdb" && t.jq != nil:
		return slices.Concat(words, []string{program}, t.jq, []string{path})
	case program != "duckdb" || t.sql == "":
		return nil
	case in.way == folder || in.way == gzipped:
		path += "/*"
	}
	return append(words, program, "-noheader", "-list", "-c",
		fmt.Sprintf(`WITH events AS (FROM read_ndjson('%s', columns={%s})) %s`, strings.ReplaceAll(path, "'", "''"), t.columns, t.sql))
}
