package cli

import (
	"fmt"
	"time"
)

// showProgress shows how far a read has come, once it has taken a second.
func showProgress(s *session) {
	const megabyte = 1e6
	size := s.source.size()
	s.console.Stderr.ShowStatus(s.colored(s.console.Stderr), func(elapsed time.Duration) string {
		read := s.bytesRead.Load()
		switch {
		case elapsed < time.Second || read == 0:
			return ""
		case read > size:
			return fmt.Sprintf("reading: %.1f MB", float64(read)/megabyte)
		}
		return fmt.Sprintf("reading: %d%% of %.1f MB", 100*read/size, float64(size)/megabyte)
	})
}
