package snapshot

import (
	"fmt"
	"os"
)

// copies holds the contents of files in one temporary file. Where the system allows it, the file is
// unlinked at once, so nothing is left behind however the process ends.
type copies struct {
	dir     string
	file    *os.File // nil until it is needed
	hasName bool
	size    int64
}

// A place is where one file's content is in the temporary file.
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
		_ = c.file.Truncate(c.size) // free the space, which the run may need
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
	_ = c.file.Close() // the content is no longer needed
	if c.hasName {
		_ = os.Remove(c.file.Name())
	}
	c.file = nil
}
