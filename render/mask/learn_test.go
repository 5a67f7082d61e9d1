package mask

import (
	"slices"
	"strings"
	"testing"
)

// learners returns Maskers that have learned text, plain and from JSON.
func learners(t *testing.T, text string) []*Masker {
	t.Helper()
	plain, fromJSON := New(nil), New(nil)
	plain.Learn(text)
	fromJSON.LearnJSON(quoted(t, text))
	return []*Masker{plain, fromJSON}
}

func TestLearn(t *testing.T) {
	for _, c := range []struct{ text, secret string }{
		{"PORT=8080\nDB_PASSWORD=abc123xyz\r\nA=b", "abc123xyz"},
		{"a\ntoken=abc123xyz", "abc123xyz"},
		{"export API_KEY='abc123xyz' # live", "abc123xyz"},
		{"API_KEY=abc123xyz # live", "abc123xyz"},
		{"+API_KEY=abc123xyz", "abc123xyz"},
		{"-API_KEY=abc123xyz", "abc123xyz"},
		{".env:3:API_KEY=abc123xyz", "abc123xyz"},
		{"  3\tAPI_KEY=abc123xyz", "abc123xyz"},
		{"3→API_KEY=abc123xyz", "abc123xyz"},
		{"\x1b[32mKEY=abc123xyz\x1b[m", "abc123xyz"},
		{"A=1 KEY=otherone1 API_KEY=abc123xyz curl -s", "abc123xyz"},
		{`echo "API_KEY=abc123xyz" >> .env`, "abc123xyz"},
		{"const apiKey\t= \"abc123xyz\";", "abc123xyz"},
		{"aws_secret_access_key = aB3dE6gH9/jK2mN5pQ", "aB3dE6gH9/jK2mN5pQ"},
		{`PASSWORD="open your mind now"`, "open your mind now"},
		{`PASSWORD="ab\"cd 1234"`, `ab\"cd 1234`},
		{`["API_KEY=abc123xyz",`, "abc123xyz"},
		{`token="correct horse battery"`, "correct horse battery"},
		{"db_password=correcthorse", "correcthorse"},
		{"PASSWORD=john.doe1990", "john.doe1990"},
		{"PASSWORD=Xk9(2mP$(q", "Xk9(2mP$(q"},
		{"TOKEN=YWJjMTIzeHl6Cg==", "YWJjMTIzeHl6Cg=="},
		{"DB_PASSWORD=correct.horse.battery", "correct.horse.battery"},
		{"AWS_SECRET_ACCESS_KEY=/qT7bM2xW9cLd/Rk4Hs8NvYp+Jf3/aZ6uEg1oXiC", "/qT7bM2xW9cLd/Rk4Hs8NvYp+Jf3/aZ6uEg1oXiC"},
		{"PGPASSWORD=abc123xyz psql", "abc123xyz"},
		{"a\nAPIKEY=correcthorse", "correcthorse"},
		{"curl 'https://example.com/v1?a=b&access_token=abc123xyz&c=d'", "abc123xyz"},
		{"See https://example.com/?token=abc123xyz.", "abc123xyz"},
		{"db:\n  password: abc123xyz\r\n  port: 1", "abc123xyz"},
		{"user:\ntoken: abc123xyz # live", "abc123xyz"},
		{"  STRIPE_KEY: 'abc123xyz'", "abc123xyz"},
		{`{"clientSecret":"abc123xyz","a":1}`, "abc123xyz"},
		{"{ apiKey: \"abc123xyz\", }", "abc123xyz"},
		{`curl -H "X-Api-Key: abc123xyz" example.com`, "abc123xyz"},
	} {
		for _, m := range learners(t, c.text) {
			got := m.String("<" + c.secret + ">")
			if got != "<***>" {
				t.Errorf("after %q, got %q", c.text, got)
			}
		}
	}
}

func TestEverySecretNameIsLearnedFromJSONToo(t *testing.T) {
	for _, name := range slices.Concat(secretWords, credentialEndings) {
		name = "MY_" + strings.ToUpper(name)
		for _, text := range []string{name + "=abc123xyz", `"` + name + `": "abc123xyz"`} {
			for _, m := range learners(t, text) {
				if m.String("abc123xyz") != stars {
					t.Errorf("%s teaches nothing", text)
				}
			}
		}
	}
}

func TestLearnPassesOver(t *testing.T) {
	for _, text := range []string{
		"KEY=seven77", "KEY=", `KEY="never closed`, "MONKEY=abc123xyz", "key==abc123xyz",
		"KEY=40960000", "KEY=0xDEADBEEF", "KEY=/etc/gate.pem", "KEY=~/.ssh/id_ed25519", "KEY=certs/gate.pem",
		"KEY=$OTHER_KEY", "KEY=${OTHER_KEY}", `KEY="$(cat key.txt)"`, `KEY="{{ vault_key }}"`,
		"KEY=<your-key>", "KEY=your-api-key-here", "KEY=xxxxxxxxxx",
		`TOKEN=os.getenv("T")`, "TOKEN=process.env.TOKEN", "token = read_token(path)", "token=self.token",
		"key=lambda item: item[0]", "sorted(a, key=itemgetter)", "key=sha256_key,", "key = testRSA2048PrivateKey",
		`token = "identifier"`, `secretLabel = "master secret"`, "password = new_password", "password=password", `<li key="first-item">`,
		"PASSWORD=settings.password", "KEY=/Users/JaneDoe/Library/MobileDevice/Keys/Release2",
		"TOKENIZER=cl100k_base", "/list?page_token=abc123xyz", "/list?key=abc123xyz", "/?token=${TOKEN_1}", "/?token=",
		"key: deps-v1-linux", "secretName: gate-tls-v2", "password:", "password: ", "password: ${{ secrets.DB_1 }}", "arn:secret:gate-Ab12Cd34",
		`"password": "Password?"`, `"password": "Use 8 letters or more"`, `"nextPageToken": "abc123xyz"`,
		"password: Optional[str]", "secret: Uint8Array;", "secret: Ed25519Key,", "secret: Uint8Array | string", "apiKey: config.apiKey",
	} {
		for _, m := range learners(t, text) {
			if len(m.known.children) > 0 {
				t.Errorf("%q teaches %q", text, m.known.children[0].text)
			}
		}
	}
}

func TestLearnJSONReadsEscapesAndKeepsNoLoan(t *testing.T) {
	for _, text := range []string{
		`{"a":[1,"KEY=abc123xyz"]}`, `"KEY\u003dabc123xyz"`, `"\u004bEY=abc123xyz"`, `"3\u2192key=abc123xyz"`,
		`{"password": "abc123xyz"}`, `{"api_key":"abc\u0031\u00323xyz"}`, `"\u0022secret\u0022: \u0022abc123xyz\u0022"`,
	} {
		m, value := New(nil), []byte(text)
		m.LearnJSON(value)
		clear(value)
		if m.String("abc123xyz") != stars {
			t.Errorf("%s teaches nothing", text)
		}
	}
}

func TestLearnJSONTellsFieldsFromLists(t *testing.T) {
	for _, text := range []string{`["password","abc123xyz"]`, `{"password":1,"abc123xyz":2}`, `{"password":{"abc123xyz":2}}`} {
		m := New(nil)
		m.LearnJSON([]byte(text))
		if m.String("abc123xyz") == stars {
			t.Errorf("%s teaches a secret", text)
		}
	}
}
