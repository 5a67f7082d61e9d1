package codex

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cstream/cstream/decode/internal/dialect"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/internal/rawjson"
)

// ReadSession reads a run's model and its own tokens from the thread's session file.
func (Dialect) ReadSession(s dialect.Session) []wire.Share {
	user := cmp.Or(s.Getenv("USERPROFILE"), s.Getenv("HOME"))
	home := os.DirFS(cmp.Or(s.Getenv("CODEX_HOME"), filepath.Join(user, ".codex")))
	if s.ID == "" || strings.ContainsAny(s.ID, `*?[\/`) {
		return nil
	}
	names, _ := fs.Glob(home, "sessions/*/*/*/rollout-*-"+s.ID+".jsonl") // the pattern is valid
	if len(names) != 1 {
		return nil
	}
	if info, err := fs.Stat(home, names[0]); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := home.Open(names[0])
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }() // it was only read
	return sharesOf(file, s)
}

// A request is one token_usage_record.
type request struct {
	wire.Share
	isNew bool // it was written after the run's process started
}

// sharesOf adds up a run's requests. The file holds the thread's earlier runs too. A request belongs
// to this run if it was written after the process started. If the run succeeded, all the requests of
// the last turn belong to it as well.
func sharesOf(file io.Reader, s dialect.Session) []wire.Share {
	var requests []request
	var turn, model string
	var tree rawjson.Tree
	dropOld := func() { requests = slices.DeleteFunc(requests, func(r request) bool { return !r.isNew }) }
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, 1<<30)
	for lines.Scan() {
		text := lines.Bytes()
		if !bytes.Contains(text, []byte(`"turn_context"`)) && !bytes.Contains(text, []byte(`"token_usage_record"`)) || !json.Valid(text) {
			continue
		}
		line := tree.Parse(text)
		switch payload := line.Get("payload"); {
		case line.Get("type").Is("turn_context"):
			if id := payload.Get("turn_id").String(); id == "" || id != turn {
				turn = id
				dropOld()
			}
			model = payload.Get("model").String()
		case line.Get("type").Is("token_usage_record") && cmp.Or(payload.Get("thread_id").String(), s.ID) == s.ID:
			tokens, isValid := readTokens(payload.Get("usage"))
			if !isValid || model == "" {
				return nil
			}
			at, _ := time.Parse(time.RFC3339, line.Get("timestamp").String()) // a request with an invalid time counts as old
			requests = append(requests, request{wire.Share{Model: []byte(model), Tokens: tokens}, at.After(s.Started)})
		}
	}
	if !s.Succeeded {
		dropOld()
	}
	if lines.Err() != nil {
		return nil
	}
	var shares []wire.Share
	for _, r := range requests {
		if last := len(shares) - 1; last >= 0 && bytes.Equal(shares[last].Model, r.Model) {
			shares[last].Tokens = shares[last].Plus(r.Tokens)
		} else {
			shares = append(shares, r.Share)
		}
	}
	return shares
}
