extends RefCounted
## A save slot: typed data as from_native JSON, in an envelope with its SHA-256.

const VERSION := 3


static func write(path: String, data: Dictionary, version := VERSION) -> void:
	var body := JSON.stringify(JSON.from_native(data))
	var file := FileAccess.open(path, FileAccess.WRITE)
	file.store_string(JSON.stringify({"body": body, "sha256": body.sha256_text(), "version": version}))


## The save's data in the current version, or null if the save is refused.
static func read(path: String) -> Variant:
	var envelope: Variant = JSON.parse_string(FileAccess.get_file_as_string(path))
	if envelope is not Dictionary or envelope.get("sha256") != str(envelope.get("body")).sha256_text():
		return null
	if envelope.version > VERSION:
		return null
	var data: Dictionary = JSON.to_native(JSON.parse_string(envelope.body))
	if envelope.version < 2:
		data["gold"] = data["coins"]
		data.erase("coins")
	if envelope.version < 3:
		data.get_or_add("silver", 0)
	return data
