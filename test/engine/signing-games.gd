extends SceneTree
## Small games that each sign their saves in their own way. `write DIR` saves one of each, and `load DIR` loads
## every file there by the game that its name starts with.

const SALT := "marsh-lantern-01"
const GAMES: Array[String] = [
	"sorted", "removed", "blanked", "precise", "ints", "hashed", "valued", "variant", "stored", "config", "header",
	"trailer", "sidecar"
]


func _init() -> void:
	var args := OS.get_cmdline_user_args()
	if args[0] == "write":
		for game in GAMES:
			_save(game, args[1].path_join(game + ".sav"))
	else:
		for file in DirAccess.get_files_at(args[1]):
			if file.ends_with(".sav"):
				var data: Variant = _load(file.get_basename().get_slice("-", 0), args[1].path_join(file))
				print(JSON.stringify({"file": file, "gold": data.gold if data else null}))
	quit()


func _data() -> Dictionary:
	return {
		"gold": 1250, "name": "Мира \"🗝\"", "speed": 2.5, "third": 0.333, "bag": ["rope", 2, null],
		"seen": {"😀": true, "Ａ": false, "b": {}, "a": []},
	}


func _as_loaded(data: Dictionary) -> Dictionary:
	return JSON.parse_string(JSON.stringify(data, "", false))


func _whole(value: Variant) -> Variant:
	if value is float and value == floorf(value) and absf(value) < 1e15:
		return int(value)
	if value is Array:
		return value.map(_whole)
	if value is Dictionary:
		var copy := {}
		for key: String in value:
			copy[key] = _whole(value[key])
		return copy
	return value


func _hmac(bytes: PackedByteArray) -> PackedByteArray:
	return Crypto.new().hmac_digest(HashingContext.HASH_SHA256, SALT.to_utf8_buffer(), bytes)


func _digest(game: String, data: Dictionary) -> Variant:
	match game:
		"sorted":
			return JSON.stringify(data).sha256_text()
		"removed":
			return (JSON.stringify(data) + SALT).md5_text()
		"blanked":
			return JSON.stringify(data, "\t").sha1_text()
		"precise":
			return JSON.stringify(data, "", true, true).sha256_text()
		"ints":
			return Marshalls.raw_to_base64(_hmac(JSON.stringify(_whole(data)).to_utf8_buffer()))
		"hashed":
			return JSON.stringify(data).hash()
	return data.hash()


func _save(game: String, path: String) -> void:
	var data := _as_loaded(_data())
	var file := FileAccess.open(path, FileAccess.WRITE)
	match game:
		"sorted":
			file.store_string(JSON.stringify({"data": _data(), "checksum": _digest(game, data)}, "\t", false))
		"precise", "ints", "hashed":
			file.store_string(JSON.stringify({"data": data, "checksum": _digest(game, data)}))
		"removed", "blanked":
			if game == "blanked":
				data.checksum = ""
			data.checksum = _digest(game, data)
			file.store_string(JSON.stringify(data, "  "))
		"valued":
			file.store_string(JSON.stringify({"data": data, "checksum": _digest(game, data)}, "", false))
		"variant":
			var payload := Marshalls.variant_to_base64(_data())
			file.store_string(JSON.stringify({"data": payload, "checksum": payload.sha256_text()}))
		"stored":
			file.store_var({"data": _data(), "mac": _hmac(var_to_bytes(_data()))})
		"config":
			var config := ConfigFile.new()
			for key: String in _data():
				config.set_value("data", key, _data()[key])
			config.set_value("meta", "checksum", config.encode_to_text().sha256_text())
			file.store_string(config.encode_to_text())
		"header":
			var body := var_to_bytes(_data())
			file.store_string("LANT")
			file.store_32(body.size())
			file.store_buffer(_hmac(body))
			file.store_buffer(body)
		"trailer":
			file.store_var(_data())
			file.store_32(hash(var_to_bytes(_data())))
		"sidecar":
			file.store_var(_data())
			file.close()
			FileAccess.open(path + ".sha256", FileAccess.WRITE).store_line(FileAccess.get_sha256(path))


## The data, or null if the checksum is wrong.
func _load(game: String, path: String) -> Variant:
	var file := FileAccess.open(path, FileAccess.READ)
	match game:
		"stored":
			var outer: Dictionary = file.get_var()
			return outer.data if outer.mac == _hmac(var_to_bytes(outer.data)) else null
		"config":
			var config := ConfigFile.new()
			config.load(path)
			var stored: String = config.get_value("meta", "checksum")
			config.erase_section("meta")
			return {"gold": config.get_value("data", "gold")} if stored == config.encode_to_text().sha256_text() else null
		"header":
			file.seek(4)
			var size := file.get_32()
			var mac := file.get_buffer(32)
			var body := file.get_buffer(size)
			return bytes_to_var(body) if mac == _hmac(body) else null
		"trailer":
			var value: Variant = file.get_var()
			return value if file.get_32() == hash(var_to_bytes(value)) else null
		"sidecar":
			var stored := FileAccess.get_file_as_string(path + ".sha256").strip_edges()
			return file.get_var() if stored == FileAccess.get_sha256(path) else null
	var outer: Dictionary = JSON.parse_string(file.get_as_text())
	var stored: Variant = outer.checksum
	if game == "variant":
		return Marshalls.base64_to_variant(outer.data) if stored == outer.data.sha256_text() else null
	if game == "removed":
		outer.erase("checksum")
	elif game == "blanked":
		outer.checksum = ""
	var data: Dictionary = outer.get("data", outer)
	return data if stored == _digest(game, data) else null
