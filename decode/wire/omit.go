package wire

// Omit is a set of the parts of a stream that a program does not need. Those parts are still
// validated, but the decoder may skip parsing them and passing them on. Zero omits nothing.
type Omit uint8

// The parts that can be omitted.
const (
	OmitText        Omit = 1 << iota // messages
	OmitThinking                     // thoughts
	OmitDetails                      // everything about a call except its id, tool and status
	OmitLines                        // the agent's own lines, which queries see
	OmitContents                     // the content of files in a run's list of changes
	OmitComparisons                  // comparing files' content, to count changed lines and to find restored files

	OmitAll = OmitText | OmitThinking | OmitDetails | OmitLines | OmitContents | OmitComparisons // keeps only a run's status, counts and usage
)

// Has reports whether all the given parts are omitted.
func (o Omit) Has(parts Omit) bool { return o&parts == parts }
