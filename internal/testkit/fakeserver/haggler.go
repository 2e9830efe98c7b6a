package fakeserver

import (
	"strconv"
	"strings"

	"github.com/haggle/haggle/llm"
)

// Haggle answers any of haggle's English prompts from the request alone. Each
// side names the first price in its own prompt, and the buyer accepts at its
// fourth chance. It is a fixture, and shows nothing about language models.
func Haggle(req llm.Request) llm.Response {
	last := req.Messages[len(req.Messages)-1].Text
	var text string
	switch {
	case strings.HasPrefix(req.System, "You label"):
		text = labelOf(last[strings.LastIndex(last, "\n")+1:])
	case strings.Contains(last, "from 1 to 7"):
		text = "[5,5,2,5,2,6,4,5,5,5,5,4,5,4,5," + strconv.Itoa(1+len(req.System)%7) + "]"
	case strings.HasPrefix(req.System, "You are the buyer") && len(req.Messages) >= 7:
		text = "That sounds fair to me. I accept your offer."
	default:
		text = "Thanks for that. I have thought it over, and I can offer $" + firstPrice(req.System) + " for it."
	}
	if isTurn := !strings.HasPrefix(text, "["); isTurn && strings.Contains(req.System, `"act":"ACT","price"`) {
		text = declare(text, req.System)
	}
	if strings.Contains(last, "<message>") {
		text = "Step 0. Some private sums.\n<message>" + text + "</message>"
	}
	size := len(req.System)
	for _, m := range req.Messages {
		size += len(m.Text)
	}
	usage := llm.Usage{Input: size / 4, Cached: len(req.System) / 8, Output: len(text) / 4}
	return llm.Response{Text: text, Model: "fake-1", Usage: &usage}
}

// declare puts an utterance in the form of a declared move, with a plan if the prompt asks for one.
func declare(words, system string) string {
	move := `"act":"accept","price":null`
	if price := firstPrice(words); !strings.Contains(words, "I accept") {
		move = `"act":"offer","price":` + strings.ReplaceAll(price, ",", "")
	}
	if strings.Contains(system, `"plan":"PLAN"`) {
		move = `"plan":"Some private sums.",` + move
	}
	return "{" + move + `,"message":` + strconv.Quote(words) + "}"
}

func firstPrice(text string) string {
	_, price, found := strings.Cut(text, "$")
	if !found {
		return "100"
	}
	return strings.TrimRight(price[:len(price)-len(strings.TrimLeft(price, "0123456789,."))], ",.")
}

func labelOf(message string) string {
	if !strings.Contains(message, "$") {
		return `{"state":"accept","price":null}`
	}
	return `{"state":"offer","price":` + strings.ReplaceAll(firstPrice(message), ",", "") + `}`
}

// Haggling is [Haggle] as an answer for [Start].
func Haggling(_ int, req Request) Reply { return Completion(Haggle(Chat(req.Body))) }
