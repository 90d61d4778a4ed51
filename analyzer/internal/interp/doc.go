/*
Package interp is the abstract interpreter. It walks a syntax tree as the shell
would run it, runs nothing, and records the effects.

This comment follows one command from its text to its verdict:

	out=$(cat dir.txt); mv notes old && rm -rf old "$out"/*

Say that notes/plan.md is on the disk, and that git does not track it.

# States and outcomes

The walk carries a state: all that is known on one set of paths through the
source. It holds the variables, the functions, the working directory, the
shell's options, and the world. States are immutable and share their maps, so
taking a branch costs nothing.

Walking a command yields an outcome, which is two states: after success and
after failure. `a && b` walks b from the first, `a || b` from the second, and
`a; b` from their join. A join is a state that covers both sides. A loop is
walked until one more round adds nothing to the state at its head, and values
that keep changing are widened so that this comes soon.

# Values

A variable holds a [value.Value]: a few words, of which it is one. A word is a
run of literal text, globs and holes, and a hole points at a [value.Unknown],
text that only run time can tell.

The catalog says that cat copies its file to its output, and nothing in the
source says what dir.txt holds. So out is one word with one hole. The unknown
behind it remembers that it came from a file, which matters if it is ever sent
somewhere or run as code.

# Faults

An unknown also knows what could go wrong with it. This one is empty if the file
is, and that possibility is a [value.Fault]. The walk does not fork for a fault.
It goes on with the normal case, and a word that reaches an effect on files is
tried once more for each of its faults. "$out"/* yields two effects:

	delete $out/*     will
	delete /*         if $out is empty

A guard such as ${out:?}, [ -n "$out" ] || exit, or set -e after a command that
fails, rules the fault out in the state that gets past it, and the second effect
is not made. One fault is assumed at a time, which keeps their number linear.

# Programs

A command that is neither a function nor a builtin is looked up in the catalog.
Its entry is a [command.Spec], by which one parser reads the options. The entry
then tells the interpreter what the program does, through [command.Shell], which
the type process implements. A wrapper such as sudo or xargs hands its command
back in the same way. A program that the catalog lacks is an opaque effect.

# The world

The state's [world.World] says what is at a path, given the disk and what the
source has done so far. The entry for mv makes the move in it. After success,
old is what the disk has at notes; after failure, either may be. The delete of
old is made in the world too, and keeps a hold on what it has emptied: its stake.

No file has been read and no git started for this. Only when a rule asks for the
stake does the world list the folder, ask git about notes/plan.md, and look for
another copy of it. There is none, so the loss is an only copy.

Without a disk, the world knows only the text that the source itself has written,
and effects have no stake.

# Effects

An [effect.Effect] is what leaves the interpreter: a kind, a target with its
place and zone, and a certainty. It is "will" on the normal path, "may" under a
branch that is not decided, and "if" when it needs a fault. Its steps tell how
the target came about, for a finding to point at. Loops and calls walk the same
code many times, so the log keeps each distinct effect once. Here they are:

	read dir.txt      will
	move notes        will, to old
	create old        will
	delete old        will, with notes/plan.md at stake
	delete $out/*     will
	delete /*         if $out is empty

# The verdict

The interpreter does not judge. Package analyzer shows the effects to the rules.
only-copy reports the fourth, unknown-target the fifth, and a hazard rule the
last, as a delete of everything under /. The worst finding decides: deny.

# Where it can be wrong

This is a bug finder, not a proof. Each shortcut that can be wrong has a name
and a reason in assumptions.go, and is recorded on the effects that it touches.
Work is counted in steps, never in time, so that an answer repeats. At a limit
the run ends with an effect that says so, and the verdict is at least ask.

# Where to look

	interp.go, stmt.go, call.go       the walk
	state.go, join.go, loop.go        states, joins and fixed points
	word.go, param.go, lines.go       expanding words
	narrow.go, facts.go, test.go      what tests and guards show
	process.go, wrapper.go            what the catalog can ask for
	touch.go, emit.go                 from a word to its effects
	change.go, stakes.go, disk.go     changing and asking the world
	project.go                        following a project's scripts and recipes
*/
package interp
