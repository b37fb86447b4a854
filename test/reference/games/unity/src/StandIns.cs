using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using Newtonsoft.Json;
using UnityEngine;
using BigInteger = System.Numerics.BigInteger;

// JsonUtility and Easy Save 3 only run inside Unity. These classes imitate the layouts
// described in docs/unity.md; their verdicts are not those of the real libraries.
namespace Game
{
    [Serializable]
    public class Profile
    {
        public int version = 1;
        public string playerName;
        public string title;
        public int level;
        public long score;
        public float health;
        public float volume;
        public bool hardMode;
        public Form form;
        public Vector3 position;
        public Quaternion rotation;
        public List<string> items;
        public int[] stars;
        public DoorModel lastDoor;
        public Dictionary<string, int> ammo;
    }

    public static class UnityJson
    {
        public static string Write(object value, bool pretty = false) => RawJson.Parse(Write(value, value.GetType())).Print(pretty ? "    " : null);

        public static Profile Read(string text) => JsonConvert.DeserializeObject<Profile>(text) ?? throw new InvalidDataException("The file is empty.");

        static string Write(object value, Type type)
        {
            if (type == typeof(string)) return JsonConvert.ToString((string)value ?? "");
            if (type == typeof(float)) return Widened((float)value);
            if (type.IsEnum) return Convert.ToInt32(value).ToString();
            if (type.IsPrimitive) return JsonConvert.ToString(value);
            if (typeof(IList).IsAssignableFrom(type))
            {
                var element = type.GetElementType() ?? type.GetGenericArguments()[0];
                return "[" + string.Join(",", ((IList)value ?? new object[0]).Cast<object>().Select(v => Write(v, element))) + "]";
            }
            value = value ?? Activator.CreateInstance(type);
            var fields = type.GetFields(BindingFlags.Public | BindingFlags.Instance).Where(f => !typeof(IDictionary).IsAssignableFrom(f.FieldType));
            return "{" + string.Join(",", fields.Select(f => $"\"{f.Name}\":{Write(f.GetValue(value), f.FieldType)}")) + "}";
        }

        /// <summary>The float as a double: the fewest decimals that still read back, and of those spellings the largest.</summary>
        public static string Widened(float value)
        {
            if (value == 0) return "0.0";
            var size = Math.Abs((double)value);
            if (!(size >= 1e-6 && size < 1e15)) return JsonConvert.ToString((double)value);
            var bits = BitConverter.DoubleToInt64Bits(size);
            var halves = new BigInteger(bits & 0xFFFFFFFFFFFFF | 0x10000000000000) * 2;
            var shift = 1076 - (int)(bits >> 52);
            for (var decimals = 1; ; decimals++)
            {
                var scale = BigInteger.Pow(10, decimals);
                var digits = ((halves + 1) * scale - 1) >> shift;
                if (digits << shift <= (halves - 1) * scale) continue;
                var text = digits.ToString().PadLeft(decimals + 1, '0');
                return (value < 0 ? "-" : "") + text.Insert(text.Length - decimals, ".");
            }
        }
    }

    public class EasySave
    {
        const string Quotes = "\"\u201c\u201d";
        /// <summary>Null writes the compact layout.</summary>
        public string NewLine;

        public string Write(Dictionary<string, object> keys) =>
            Members(keys.Select(k => (k.Key, Members(new[] { ("__type", Quote(TypeName(k.Value.GetType()))), ("value", Value(k.Value, 2)) }, 1))), 0);

        static string TypeName(Type type) =>
            type == typeof(int) ? "int" : type == typeof(long) ? "long" : type == typeof(float) ? "float" : type == typeof(double) ? "double"
            : type == typeof(bool) ? "bool" : type == typeof(string) ? "string" : type == typeof(Vector3) ? "Vector3"
            : Regex.Replace(type.FullName, @"(UnityEngine\.\w+), Assembly-CSharp", "$1, UnityEngine.CoreModule")
                + "," + (type.Namespace == "UnityEngine" ? "UnityEngine.CoreModule" : type.Assembly.GetName().Name);

        string Line(int depth) => NewLine == null ? "" : NewLine + new string('\t', depth);

        string Members(IEnumerable<(string name, string text)> members, int depth) =>
            "{" + string.Join(",", members.Select(m => Line(depth + 1) + Quote(m.name) + (NewLine == null ? ":" : " : ") + m.text)) + Line(depth) + "}";

        string Value(object value, int depth)
        {
            switch (value)
            {
                case null: return "null";
                case string text: return Quote(text);
                case bool flag: return flag ? "true" : "false";
                case Enum _: return Convert.ToInt32(value).ToString();
                case float _: case double _: return ((IFormattable)value).ToString("R", CultureInfo.InvariantCulture);
                case IFormattable number: return number.ToString(null, CultureInfo.InvariantCulture);
                case IDictionary map:
                    return "{" + string.Join(",", map.Keys.Cast<object>().Select(k => Value(k, depth + 1) + ":" + Value(map[k], depth + 1))) + Line(depth) + "}";
                case IEnumerable list:
                    return "[" + Line(depth + 1) + string.Join(",", list.Cast<object>().Select(v => Value(v, depth + 1))) + Line(depth) + "]";
                default:
                    return Members(value.GetType().GetFields().Select(f => (f.Name, Value(f.GetValue(value), depth + 1))), depth);
            }
        }

        static string Quote(string text) => "\"" + Regex.Replace(text, "[" + Quotes + "\\\\/\b\f\n\r\t]", m =>
            "\\" + ("\b\f\n\r\t".IndexOf(m.Value[0]) is var i && i >= 0 ? "bfnrt"[i] : m.Value[0])) + "\"";

        static string Unquote(string text) => Regex.Replace(text.Substring(1, text.Length - 2), @"\\(.)", m =>
            ("bfnrt".IndexOf(m.Value[1]) is var i && i >= 0 ? "\b\f\n\r\t"[i] : m.Value[1]).ToString(), RegexOptions.Singleline);

        /// <summary>Checks a file and returns it as strict JSON: bare keys and non-finite numbers become strings.</summary>
        public static string Read(string text)
        {
            var file = RawJson.Parse(text, Quotes);
            if (file.Text != "{") throw new InvalidDataException("Not an Easy Save file.");
            foreach (var entry in file.Items)
            {
                var names = string.Join(",", entry.Items?.Select(i => i.Name?.Text) ?? new string[0]);
                if (names != "\"__type\",\"value\"" && names != "\"value\"") throw new InvalidDataException($"{entry.Name} must hold __type, then value.");
                var type = entry.Find("/__type")?.Text;
                if (type == "\"int\"") int.Parse(entry.Find("/value").Text);
                if (type == "\"long\"") long.Parse(entry.Find("/value").Text);
            }
            return Strict(file);
        }

        static string Strict(RawJson node)
        {
            if (node.Text == "[") return "[" + string.Join(",", node.Items.Select(Strict)) + "]";
            if (node.Text == "{") return "{" + string.Join(",", node.Items.Select(i => AsName(Strict(i.Name)) + ":" + Strict(i))) + "}";
            if (Quotes.IndexOf(node.Text[0]) >= 0) return JsonConvert.ToString(Unquote(node.Text));
            if (Regex.IsMatch(node.Text, "^(NaN|-?Infinity)$")) return JsonConvert.ToString(node.Text);
            if (Regex.IsMatch(node.Text, @"^(true|false|null|-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?)$")) return node.Text;
            throw new InvalidDataException($"'{node.Text}' is not a value.");
        }

        static string AsName(string json) => json[0] == '"' ? json : JsonConvert.ToString(json);
    }
}
