package cli

import "github.com/cstream/cstream/cmd/internal/records"

// topics are the help pages for what all views share. Each page is followed by its flags.
var topics = []struct{ name, short, long string }{
	{"input", "stdin, FILE..., -p PROMPT or -- COMMAND; --agent, --log, --tree", `A command's INPUT is one of these:

    (nothing), or -         standard input
    FILE...                 saved streams, gzipped or not, or folders of them
    FILE:LINE               only the run that begins on that line, as cstream runs names it
    -p TEXT [-- FLAG...]    the agent, started with that prompt and its own flags
    -- COMMAND [ARG...]     any command that prints a stream

When cstream starts the agent, it also records what changes on disk, except in files that
git ignores. With --log, cstream undo can then take the run back. To record a command that
is not named like an agent, add --tree DIR.

cstream grants the agent no permissions. To let Cursor run commands without asking, pass
"-- --force". To let Claude Code edit files, pass "-- --permission-mode acceptEdits", and
for Codex pass "-- -s workspace-write".

If --agent names a program other than ` + oneOf(records.AgentNames()[1:]) + `, cstream starts it
with the same flags as Cursor's CLI, and the prompt on stdin.`},

	{"output", "--json, --color, --redact, --prices", `Results go to stdout. Warnings and errors go to stderr.

By default, secrets are masked in the output that is meant for people: the default view of
a run, the list of tools, tables, reports and stderr. The output for scripts is exact: text,
diff, JSON, CSV and queries. A log is never masked.`},

	{"queries", "-q EXPR, and jq's flags", `With no subcommand, a query runs on the agent's own events, with each message once and no thinking.
With a subcommand such as tools, it runs on that subcommand's records.

A query prints strings without quotes and drops nulls, unless you add --json.

Two extra functions work on the events of every agent. The function text gives a message's text,
and the function tool gives a call's {name, args, result}:

    cstream -q 'select(.subtype == "started") | tool.args.command' run.ndjson

Cursor's .result holds all its messages run together. For the answer, use cstream text --final.`},

	{"gates", "--check, --only, --fail-if, --stop-if, --timeout and others", `A check is a command that tests the agent's work. A gate is a rule about what the agent may do.
If a check fails or the run breaks a rule, cstream exits with 3:

    cstream -p 'Fix it' --only 'src/**' --only '!*.lock' --check 'go test ./...' -- --force

A check runs after the agent has exited, and only if the run succeeded and passed the gates.
In --only, a glob with ! is read like a line of .gitignore. Only such a glob guards the files
that git ignores against shell commands.

--fail-if and --stop-if take a jq expression over a tool call, whose fields are listed by
cstream tools --help. For example: --stop-if '.command // "" | test("git push")'

A gate is not a sandbox. A quick command is over before cstream can stop it.
Cursor and Codex report their tokens only at the end, so a budget cannot stop them when
they overspend. Limit those agents with --max-calls and --timeout.`},

	{"job", "--report FILE, --patch FILE, --github", `One command can show a run and leave everything that a CI job needs:

    cstream -p 'Fix the test' --timeout 30m --patch fix.patch --github -- --force

The files are written however the run ends, and do not count among its changes. Apply the patch
in the top folder of the repository. It may be empty, so use git apply --allow-empty.

--github appends the report to $GITHUB_STEP_SUMMARY, and prints an ::error for each reason why
the step fails. It also sets these outputs, which describe the last run:

    exit_status   cstream's exit status; test this to know whether the gates and checks passed
    status        the agent's own verdict: success, error or unfinished
    answer        the agent's answer, or its JSON with cstream text --schema FILE
    changed       the changed paths, as a JSON array
    shortened     the outputs that were truncated to keep the total under 500 KB
    session_id, total_tokens, cost_usd

An unknown value is empty.`},

	{"status", "what each exit status means", `If several statuses apply, cstream exits with the one that comes first in this list:

    124      a timeout
    126, 127 the agent could not be run, or was not found
    128+n    cstream received signal n; a closed stdout gives 141
    2        a bad flag, query or schema, or a file that cannot be read or written
    3        a gate stopped the agent
    other    the agent's own exit status, or the status that a query gave to halt_error
    1        a run failed or is unfinished, its log says that it failed a gate or a check,
             or there was no run
    4        a damaged line was skipped, or a patch lacks a file
    5        a query or a condition raised an error
    3        a gate tripped, a check failed, the answer does not fit --schema, or -e failed
    0        every run succeeded

--fail-on none turns cstream's own 1 and 4 into 0. Use it to report over old logs in which
some runs failed.`},
}
