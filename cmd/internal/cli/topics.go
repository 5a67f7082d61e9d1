package cli

import "github.com/cstream/cstream/cmd/internal/records"

// topics are the help pages for what all views share. Each page is followed by its flags.
var topics = []struct{ name, short, long string }{
	{"input", "stdin, FILE..., -p PROMPT or -- COMMAND; --agent, --log, --tree", `A command's INPUT is one of:

    (nothing), or -         standard input
    FILE...                 saved streams, gzipped or not, and folders of them
    FILE:LINE               the one run that begins there, as a record's run names it
    -p TEXT [-- FLAG...]    the agent, started on that prompt, with its own flags
    -- COMMAND [ARG...]     any command that prints the stream

When cstream starts the agent, it also records what changes on disk, but not in files
that git ignores. An --agent of another name than ` + oneOf(records.AgentNames()[1:]) + ` is called as Cursor's
CLI is: with "-p --output-format stream-json", and the prompt on stdin. cstream adds no
permissions: to edit, Cursor needs "-- --force", Claude Code "-- --permission-mode
acceptEdits", and Codex "-- -s workspace-write".`},

	{"output", "--json, --color, --redact, --prices", `Results go to stdout, and all else to stderr. What is made for people has its secrets
masked: watching, plain tools, tables, reports and stderr. The rest is exact.`},

	{"queries", "-q EXPR, and jq's flags", `A query runs on the agent's own events, with each message once and no thinking, or on
a command's records. It prints strings bare and drops nulls, unless --json is given.
The functions text and tool give any agent's message, and its {name, args, result}:

    cstream -q 'select(.subtype == "started") | tool.args.command' run.ndjson`},

	{"gates", "--check, --only, --fail-if, --stop-if, --timeout and others", `A check or a gate gives exit status 3 for work that is not good:

    cstream -p 'Fix it' --only 'src/**' --only '!*.lock' --check 'go test ./...'

A check runs once the agent has gone, and only if the run succeeded and no gate tripped.
An exclusion of --only is read as a line of .gitignore, and also guards ignored files.
A condition is a jq expression over a call's record, whose fields cstream tools --help
lists, as in --stop-if '.command // "" | test("git push")'.

A gate is no sandbox: it undoes nothing, and a quick command is over before it can be
stopped. Cursor and Codex tell their tokens only at the end, so --max-tokens and --max-cost
judge them afterwards. To bound such a run, use --max-calls and --timeout.`},

	{"job", "--report FILE, --patch FILE, --github", `One command can show a run and leave all that a CI job needs:

    cstream -p 'Fix the test' --timeout 30m --patch fix.patch --github -- --force

The files are written however the run ends, and are no part of its changes. Apply a
patch at the top of the repository with git apply --allow-empty, since it may be empty.

--github appends the report to $GITHUB_STEP_SUMMARY, and prints an ::error for each reason
to fail. It sets the outputs exit_status and, of the last run, status, answer,
session_id, changed (a JSON array), total_tokens and cost_usd. What is unknown is empty.
If they would pass 500 KB they are cut, and the output shortened says which.
status is the agent's own word (success, error or unfinished), so test exit_status for the
gates. With cstream text --schema FILE, answer is the JSON that fits it.`},

	{"status", "what each exit status means", `Where several hold, the highest in this list wins:

    124      a timeout
    126, 127 the agent cannot be run, or found
    128+n    signal n; a closed stdout gives 141
    2        a bad flag, query or schema, or a file that cannot be read or written
    3        a gate stopped the agent
    other    the agent's own status, or that of halt_error
    1        a run failed, is unfinished or has a failed verdict in its log, or there was none
    4        a damaged line was skipped, or a patch lacks a file
    5        a query or a condition failed on some value
    3        a gate tripped, a check failed, an answer does not fit its schema, or -e met false
    0        every run succeeded

--fail-on none makes 1 and 4 into 0. It is for reading old logs, where a run that failed
is a fact to report and no fault of the command.`},
}
