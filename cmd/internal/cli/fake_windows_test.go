package cli_test

func detach() { panic("no test for Windows takes this step") }
