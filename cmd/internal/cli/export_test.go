package cli

// SkipNothing has the decoder pass on every part of the stream, whatever the view needs.
func (e *Env) SkipNothing() { e.needsEverything = true }
