package seatbelt

// An identity names a process for good, since an id alone passes on to another.
type identity struct {
	pid     int
	started int64
}

// A process is one that is still running.
type process struct {
	identity
	parent, group int
	name          string
}

// A tree is the command and what it has started, as far as can be told without a namespace: its process group,
// the children of its members, and whatever was seen to be a member before it left both.
type tree struct {
	// group is the id of the watchdog, which leads the group and is no member.
	group int
	known map[identity]bool
}

// members picks the tree out of all processes. command is 0 once its id may be another's.
func (t *tree) members(all []process, command int) []process {
	var members []process
	children := map[int][]process{}
	for _, p := range all {
		switch {
		case p.pid <= 1 || p.pid == t.group:
		case p.group == t.group || p.pid == command || t.known[p.identity]:
			members = append(members, p)
		default:
			children[p.parent] = append(children[p.parent], p)
		}
	}
	t.known = map[identity]bool{}
	for i := 0; i < len(members); i++ {
		t.known[members[i].identity] = true
		members = append(members, children[members[i].pid]...)
	}
	return members
}
