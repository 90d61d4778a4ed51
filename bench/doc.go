// Package bench holds the benchmarks behind the project's speed and memory figures. Each sets bashrisk
// beside a baseline in turn, so that a busy machine slows both alike.
//
//	go test ./bench -bench . -commands FILE -scripts FOLDER,... -projects FOLDER -conversations GIT_DIR,...
package bench
