package cli

// SkipNothing makes the decoder pass on every part of the stream, even the parts that no handler needs.
func (e *Env) SkipNothing() { e.needsEverything = true }
