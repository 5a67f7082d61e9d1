package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/cstream/cstream/decode/agent"
	"github.com/cstream/cstream/dedup"
)

func Example() {
	p, err := agent.Start(context.Background(), agent.Config{Prompt: "Fix the test", Args: []string{"--force"}})
	if err != nil {
		log.Fatal(err)
	}
	var calls []*dedup.Call
	for ev, err := range dedup.Events(p.Decoder()) {
		if err == nil && ev.Kind == dedup.CallEnded && ev.Call.Status != dedup.CallOK {
			calls = append(calls, ev.Call) // dedup.Events yields calls that are safe to keep
		}
	}
	if err := p.Wait(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(calls[0].Target, calls[0].Error)
	if err := json.NewEncoder(os.Stdout).Encode(calls[1]); err != nil {
		log.Fatal(err)
	}
	// Output:
	// go test ./... exit 1
	// {"source":"-","session_id":"6513270e-269e-4d37-b2a7-4de452e6b438","call_id":"tool_0f4205b4-907a-40c3-9012","tool":"shell","outcome":"permissionDenied","status":"denied","path":null,"command":"git push","exit_code":null,"target":"git push","change":null,"lines_added":null,"lines_removed":null,"started_at":"2026-09-21T14:13:31.641Z","duration_ms":12,"error":"Blocked by a deny rule","parent_call_id":null,"run":"-:1"}
}

func ExampleRecord() {
	p, err := agent.Start(context.Background(), agent.Config{Prompt: "Fix the test", Record: &agent.Record{}})
	if err != nil {
		log.Fatal(err)
	}
	for ev, err := range dedup.Events(p.Decoder()) {
		if err == nil && ev.Kind == dedup.RunEnded { // with a Record, RunEnded comes after the process has exited
			fmt.Println(ev.Run.Status, "with exit status", ev.Run.Record.ExitStatus)
		}
	}
	if err := p.Wait(); err != nil {
		log.Fatal(err)
	}
	// Output: success with exit status 0
}
