package install

// usualSpelling returns an event as the agent's entries have it, where a file may spell it in another way.
func (a *Agent) usualSpelling(event string) string {
	if a.Lenient {
		for _, usual := range a.usualEntries() {
			if snakeCase(usual.Event) == event {
				return usual.Event
			}
		}
	}
	return event
}

func (c *Checkup) checkOpenHands() {
	if own := c.Agent.File(c.project); c.scope == ofUser && own != c.Path && !isMissing(own) && !c.Agent.HasHook(c.project) {
		c.fail("OpenHands reads %s in its place; run bashrisk install --project openhands", own)
	}
}
