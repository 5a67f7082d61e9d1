package snapshot

import (
	"fmt"
	"os"
)

// copies holds contents in one temporary file. Where the system allows it, that has no
// name, so nothing is left behind however the process ends.
type copies struct {
	dir     string
	file    *os.File // nil until it is needed
	hasName bool
	size    int64
}

type place struct{ offset, size int64 }

func (c *copies) add(content []byte) (*place, error) {
	if c.file == nil {
		file, err := os.CreateTemp(c.dir, "cstream-")
		if err != nil {
			return nil, fmt.Errorf("the temporary folder: %w", withoutPath(err))
		}
		c.file = file
		c.hasName = os.Remove(file.Name()) != nil
	}
	if _, err := c.file.WriteAt(content, c.size); err != nil {
		_ = c.file.Truncate(c.size) // the room may be the run's own
		return nil, fmt.Errorf("the temporary folder: %w", withoutPath(err))
	}
	p := &place{c.size, int64(len(content))}
	c.size += p.size
	return p, nil
}

func (c *copies) get(p *place) ([]byte, error) {
	content := make([]byte, p.size)
	if _, err := c.file.ReadAt(content, p.offset); err != nil {
		return nil, fmt.Errorf("its copy could not be read back: %w", withoutPath(err))
	}
	return content, nil
}

func (c *copies) close() {
	if c.file == nil {
		return
	}
	_ = c.file.Close() // nothing in it is wanted
	if c.hasName {
		_ = os.Remove(c.file.Name())
	}
	c.file = nil
}
