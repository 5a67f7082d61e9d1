package gen

import (
	"fmt"
	"strings"
)

func (w *writer) codex(r *run) {
	items := 0
	item := func(event, fields string) {
		w.line(fmt.Sprintf(`{"type":"item.%s","item":{"id":"item_%d",%s}}`, event, items, fields))
		if event == "completed" {
			items++
		}
	}
	w.line(fmt.Sprintf(`{"type":"thread.started","thread_id":"%08x-%04x-7%s"}`, w.now>>16, w.now&0xffff, r.session[15:]))
	w.line(`{"type":"turn.started"}`)
	for _, t := range r.turns {
		item("completed", `"type":"reasoning","text":`+quote(strings.Join(t.thought, "")))
		item("completed", `"type":"agent_message","text":`+quote(strings.Join(t.message, "")))
		for _, c := range t.calls {
			if c.tool == "edit" {
				item("completed", `"type":"file_change","changes":[{"path":"`+c.path+`","kind":"update"}],"status":"completed"`)
				continue
			}
			script, output := c.command(), c.output
			if script == "" {
				script, output = "cat "+c.path, c.file
			}
			command := `"type":"command_execution","command":"/bin/bash -lc '` + script + `'","aggregated_output":`
			item("started", command+`"","exit_code":null,"status":"in_progress"`)
			item("completed", command+fmt.Sprintf(`%s,"exit_code":%d,"status":"%s"`, quote(output), c.exitCode, []string{"completed", "failed"}[c.exitCode]))
		}
	}
	w.line(fmt.Sprintf(`{"type":"turn.completed","usage":{"input_tokens":%d,"cached_input_tokens":%d,"cache_write_input_tokens":%d,"output_tokens":%d}}`,
		r.input+r.cacheRead+r.cacheWrite, r.cacheRead, r.cacheWrite, r.output))
}
