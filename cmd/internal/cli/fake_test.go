package cli_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	initLine   = `{"type":"system","subtype":"init","session_id":"s-1","model":"Fake","cwd":"/w"}` + "\n"
	resultLine = `{"type":"result","subtype":"success","session_id":"s-1","result":""}` + "\n"
	callLine   = `{"type":"tool_call","subtype":"started","call_id":"1","tool_call":{"shellToolCall":{"args":{"command":"make"}}}}` + "\n"
)

func deltaLine(text string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"content":[{"type":"text","text":%q}]},"timestamp_ms":1}`+"\n", text)
}

// fakeAgent stands in for an agent or another child command. It performs the steps listed in $FAKE, or
// prints the demo run if $FAKE is empty. Some steps save files in the current folder for the test to
// read.
func fakeAgent() {
	save := func(name, text string) {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			panic(err)
		}
	}
	script := os.Getenv("FAKE")
	if script == "" {
		fmt.Print(string(must(os.ReadFile(data("demo.ndjson")))))
	}
	for step := range strings.FieldsSeq(script) {
		switch verb, object, _ := strings.Cut(step, ":"); verb {
		case "record":
			save("args", strings.Join(os.Args[1:], "\n")+"\n")
			save("stdin", string(must(io.ReadAll(os.Stdin))))
		case "pid":
			save(object, strconv.Itoa(os.Getpid()))
		case "touch":
			save(object, "")
		case "await":
			for _, err := os.Stat(object); err != nil; _, err = os.Stat(object) {
				time.Sleep(5 * time.Millisecond)
			}
		case "init":
			fmt.Print(initLine)
		case "say":
			fmt.Print(deltaLine(object))
		case "count":
			for i := range must(strconv.Atoi(object)) {
				fmt.Print(deltaLine(fmt.Sprintln(i)))
			}
		case "kilobytes":
			for i := range must(strconv.Atoi(object)) {
				fmt.Print(deltaLine(fmt.Sprintf("%01000d", i)))
			}
		case "call":
			fmt.Print(callLine)
		case "result":
			fmt.Print(resultLine)
		case "bare-result":
			fmt.Print(strings.TrimSpace(resultLine))
		case "line":
			fmt.Println(object)
		case "print":
			fmt.Print(string(must(os.ReadFile(object))))
		case "repeat":
			for {
				fmt.Println(object)
				time.Sleep(10 * time.Millisecond)
			}
		case "new-demo": // the demo run, in a session of its own and in this folder
			demo := string(must(os.ReadFile(data("demo.ndjson"))))
			fmt.Print(strings.NewReplacer("4de452e6b438", fmt.Sprintf("%012d", os.Getpid()), "/home/dev/shop", must(os.Getwd())).Replace(demo))
		case "tear":
			fmt.Print(resultLine[:12])
		case "complain":
			fmt.Fprintln(os.Stderr, object)
		case "flood":
			fmt.Fprint(os.Stderr, strings.Repeat("a warning\n", 100_000))
		case "chatter":
			for {
				must(fmt.Println())
			}
		case "close":
			must(0, os.Stdout.Close())
		case "detach":
			detach()
		case "deaf":
			signal.Ignore(syscall.SIGTERM, syscall.SIGINT)
		case "trap": // wait for a signal, and print its name
			signals := make(chan os.Signal, 1)
			signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
			fmt.Print(deltaLine("ready"))
			fmt.Print(deltaLine(", then " + (<-signals).String()))
		case "spawn": // start a descendant that holds stdout and stderr open
			child := exec.Command("fake")
			child.Env, child.Stdout, child.Stderr = append(os.Environ(), "FAKE="+strings.ReplaceAll(object, ",", " ")), os.Stdout, os.Stderr
			must(0, child.Start())
			save("descendant", strconv.Itoa(child.Process.Pid))
		case "linger":
			time.Sleep(2 * patience)
		case "die":
			must(0, must(os.FindProcess(os.Getpid())).Kill())
			time.Sleep(patience)
		case "exit":
			os.Exit(must(strconv.Atoi(object)))
		default:
			panic("unknown step " + step)
		}
	}
}
