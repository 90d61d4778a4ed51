package model

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
)

type function struct {
	Name       string
	Parameters schema
	// Tools are those of a namespace.
	Tools []function
}

func (r *Request) offer(tools []function) {
	for _, tool := range tools {
		if r.offer(tool.Tools); tool.Tools == nil && tool.Name != "" {
			r.Tools[tool.Name] = tool.Parameters.Required
		}
	}
}

func readResponses(body []byte, into *Request) error {
	var request struct {
		Tools []function
		Input []struct {
			Call   string `json:"call_id"`
			Output *content
			// Tools are offered here to the models that call them from JavaScript.
			Tools []function
		}
	}
	err := json.Unmarshal(body, &request)
	for _, item := range request.Input {
		into.offer(item.Tools)
		if item.Output != nil {
			into.Results[item.Call] = string(*item.Output)
		}
	}
	into.offer(request.Tools)
	return err
}

func textItem(text string) object {
	parts := []object{{"type": "output_text", "text": text}}
	return object{"type": "message", "id": "msg_" + rand.Text(), "role": "assistant", "content": parts}
}

func response(item object) object {
	usage := object{"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
	return object{"id": "resp_" + rand.Text(), "status": "completed", "output": []object{item}, "usage": usage}
}

func wholeResponse(text string) object { return response(textItem(text)) }

func streamResponses(w io.Writer, reply Reply) {
	item := textItem(reply.Text)
	if text, isFreeForm := reply.Input.(string); isFreeForm {
		item = object{"type": "custom_tool_call", "call_id": reply.ID, "name": reply.Tool, "input": text}
	} else if reply.Tool != "" {
		item = object{"type": "function_call", "call_id": reply.ID, "name": reply.Tool, "arguments": encode(reply.Input)}
	}
	whole := response(item)
	send(w, object{"type": "response.created", "response": object{"id": whole["id"]}})
	send(w, object{"type": "response.output_item.done", "output_index": 0, "item": item})
	send(w, object{"type": "response.completed", "response": whole})
}

func readChat(body []byte, into *Request) error {
	var request struct {
		Tools    []struct{ Function function }
		Messages []struct {
			Call    string `json:"tool_call_id"`
			Content content
		}
	}
	err := json.Unmarshal(body, &request)
	for _, tool := range request.Tools {
		into.offer([]function{tool.Function})
	}
	for _, message := range request.Messages {
		if message.Call != "" {
			into.Results[message.Call] = string(message.Content)
		}
	}
	return err
}

func completion(id, kind string, choice object) object {
	choice["index"] = 0
	usage := object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
	return object{"id": id, "object": kind, "created": 1, "model": "scripted", "choices": []object{choice}, "usage": usage}
}

func wholeChat(text string) object {
	return completion(rand.Text(), "chat.completion", object{"message": object{"role": "assistant", "content": text}, "finish_reason": "stop"})
}

func streamChat(w io.Writer, reply Reply) {
	delta, finish := object{"role": "assistant", "content": reply.Text}, "stop"
	if reply.Tool != "" {
		call := object{"index": 0, "id": reply.ID, "type": "function", "function": object{"name": reply.Tool, "arguments": encode(reply.Input)}}
		delta, finish = object{"role": "assistant", "tool_calls": []object{call}}, "tool_calls"
	}
	id := rand.Text()
	send(w, completion(id, "chat.completion.chunk", object{"delta": delta}))
	send(w, completion(id, "chat.completion.chunk", object{"delta": object{}, "finish_reason": finish}))
	fmt.Fprint(w, "data: [DONE]\n\n")
}
