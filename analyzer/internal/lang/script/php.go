package script

// PHP is the language of php.
var PHP = Language{
	family: php, comments: "# //", interpolation: "${", sigils: true,
	library: []api{
		{in: "_", names: "eval", does: evaluateText},
		{in: "_", names: "echo print printf print_r var_dump fwrite fputs", does: printText},
		{in: "_", names: "sprintf", does: formatPercent},
		{in: "_", names: "trim fread fgets stream_get_contents", does: unchanged},
		{in: "_", names: "base64_encode json_encode json_decode urlencode", does: transform},
		{in: "_", names: "base64_decode", does: fromBase64},
		{in: "_", names: "hex2bin", does: fromHex},
		{in: "_", names: "gzinflate gzuncompress str_rot13", does: unpack},
		{in: "_", names: "array_map", does: eachItem},

		{in: "_", names: "$argv", does: programArguments, property: true},
		{in: "_", names: "$_ENV $_SERVER", does: environment, property: true},
		{in: "_", names: "getenv", does: getenv},
		{in: "_", names: "getcwd", does: workingDir},
		{in: "_", names: "sys_get_temp_dir", does: tempDir},
		{in: "_", names: "glob", does: globFiles},
		{in: "_", names: "chdir", does: changeDir},

		{in: "_", names: "fopen", does: openFile},
		{in: "_", names: "file_get_contents file", does: readFile},
		{in: "_", names: "file_put_contents", does: writeFile},
		{in: "_", names: "unlink", does: deleteFiles},
		{in: "_", names: "rmdir", does: removeDir},
		{in: "_", names: "mkdir", does: makeDir},
		{in: "_", names: "rename", does: moveFile},
		{in: "_", names: "copy", does: copyFile},
		{in: "_", names: "symlink link", does: linkFile},
		{in: "_", names: "chmod", does: changeMode},

		{in: "_", names: "system passthru", does: system},
		{in: "_", names: "exec shell_exec popen proc_open", does: capture},
		{in: "_", names: "posix_kill", does: signal},
		{in: "_", names: "fsockopen stream_socket_client", does: dial},
	},
}
