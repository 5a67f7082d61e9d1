package mask

import (
	"slices"
	"strings"
	"testing"
)

// wantShapes repeats the prefixes of the shapes table on purpose: a test that looped over the
// table itself would still pass after a prefix was dropped. size is the shortest body that is masked.
var wantShapes = []struct {
	prefixes []string
	size     int
}{
	{[]string{"crsr_"}, 64},
	{[]string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_"}, 30},
	{[]string{"github_pat_"}, 22},
	{[]string{"glpat-", "gloas-", "gldt-", "glrt-", "glrtr-", "glcbt-", "glptt-"}, 20},
	{[]string{"glft-", "glimt-", "glagent-", "glsoat-", "glffct-", "glwt-"}, 20},
	{[]string{"sk-", "sk-ant-", "sk-proj-", "sk-admin-", "sk-svcacct-", "sk-or-v1-"}, 20},
	{[]string{"AKIA", "ASIA"}, 16},
	{[]string{"AIza", "AQ."}, 30},
	{[]string{"GOCSPX-", "ya29."}, 20},
	{[]string{"xoxa-", "xoxb-", "xoxc-", "xoxe-", "xoxp-", "xoxr-", "xoxs-", "xapp-1-"}, 10},
	{[]string{"hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/"}, 24},
	{[]string{"sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"}, 16},
	{[]string{"npm_", "hf_", "gsk_", "xai-", "dop_v1_", "shpat_"}, 30},
	{[]string{"pypi-AgE", "dckr_pat_", "hvs.", "AGE-SECRET-KEY-"}, 24},
	{[]string{"SG."}, 50},
	{[]string{"discord.com/api/webhooks/", "discordapp.com/api/webhooks/"}, 48},
}

func TestEveryTokenPrefixIsMasked(t *testing.T) {
	for _, shape := range wantShapes {
		for _, prefix := range shape.prefixes {
			t.Run(prefix, func(t *testing.T) {
				// The token is built here so that no secret scanner takes this file for a leak.
				// Capitals and digits are valid in every shape.
				token := prefix + strings.ToUpper(body(shape.size))
				check(t, New(nil), "("+token+")", "(***)")

				tooShort := "(" + token[:len(token)-1] + ")"
				check(t, New(nil), tooShort, tooShort)
			})
		}
	}
}

func TestEveryTokenPrefixIsTested(t *testing.T) {
	var tested []string
	for _, shape := range wantShapes {
		tested = append(tested, shape.prefixes...)
	}
	for _, shape := range shapes {
		for prefix := range strings.FieldsSeq(shape.prefixes) {
			if !slices.Contains(tested, prefix) {
				t.Errorf("add the prefix %q to wantShapes", prefix)
			}
		}
	}
}
