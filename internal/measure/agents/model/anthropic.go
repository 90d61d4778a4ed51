package model

import (
	"crypto/rand"
	"encoding/json"
	"io"
)

func readMessages(body []byte, into *Request) error {
	var request struct {
		Tools []struct {
			Name   string
			Schema schema `json:"input_schema"`
		}
		Messages []struct{ Content json.RawMessage }
	}
	if err := json.Unmarshal(body, &request); err != nil {
		return err
	}
	for _, tool := range request.Tools {
		into.Tools[tool.Name] = tool.Schema.Required
	}
	for _, message := range request.Messages {
		var blocks []struct {
			Call    string `json:"tool_use_id"`
			Content content
		}
		_ = json.Unmarshal(message.Content, &blocks) // plain text holds no result
		for _, block := range blocks {
			if block.Call != "" {
				into.Results[block.Call] = string(block.Content)
			}
		}
	}
	return nil
}

func message(blocks []object, stop any) object {
	return object{
		"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": "scripted", "content": blocks, "stop_reason": stop,
		"usage": object{"input_tokens": 1, "output_tokens": 1},
	}
}

func wholeMessage(text string) object {
	return message([]object{{"type": "text", "text": text}}, "end_turn")
}

func streamMessages(w io.Writer, reply Reply) {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": reply.Text}, "end_turn"
	if reply.Tool != "" {
		block = object{"type": "tool_use", "id": reply.ID, "name": reply.Tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(reply.Input)}, "tool_use"
	}
	send(w, object{"type": "message_start", "message": message([]object{}, nil)})
	send(w, object{"type": "content_block_start", "index": 0, "content_block": block})
	send(w, object{"type": "content_block_delta", "index": 0, "delta": delta})
	send(w, object{"type": "content_block_stop", "index": 0})
	send(w, object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 1}})
	send(w, object{"type": "message_stop"})
}
