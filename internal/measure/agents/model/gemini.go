package model

import (
	"encoding/json"
	"io"
)

func readGemini(body []byte, into *Request) error {
	var request struct {
		Tools []struct {
			FunctionDeclarations []struct {
				Name                 string
				ParametersJSONSchema schema
			}
		}
		Contents []struct {
			Parts []struct {
				FunctionResponse *struct {
					ID       string
					Response struct{ Output, Error string }
				}
			}
		}
	}
	err := json.Unmarshal(body, &request)
	for _, tool := range request.Tools {
		for _, declared := range tool.FunctionDeclarations {
			into.Tools[declared.Name] = declared.ParametersJSONSchema.Required
		}
	}
	for _, turn := range request.Contents {
		for _, part := range turn.Parts {
			if result := part.FunctionResponse; result != nil {
				into.Results[result.ID] = result.Response.Output + result.Response.Error
			}
		}
	}
	return err
}

func candidate(part object) object {
	return object{
		"candidates":    []object{{"index": 0, "content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
	}
}

func wholeGemini(text string) object { return candidate(object{"text": text}) }

func streamGemini(w io.Writer, reply Reply) {
	part := object{"text": reply.Text}
	if reply.Tool != "" {
		part = object{"functionCall": object{"id": reply.ID, "name": reply.Tool, "args": reply.Input}}
	}
	send(w, candidate(part))
}
