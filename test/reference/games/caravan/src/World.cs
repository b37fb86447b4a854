using System;
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json;
using UnityEngine;

namespace Caravan.World
{
    public class Atlas
    {
        public HashSet<Vector2Int> Seen = new HashSet<Vector2Int>();
        public SortedSet<int> Wells = new SortedSet<int> { 12 };
        public Stack<string> Trail = new Stack<string>();
        public int[,] Heights = new int[2, 2];
        [JsonProperty(ObjectCreationHandling = ObjectCreationHandling.Replace)]
        public List<string> Towns = new List<string> { "Oasis" };
        public Landmarks Landmarks = new Landmarks();
        public Color Tint = Color.white;
        public Cell? Camp;
    }

    public class Landmarks : Dictionary<long, Vector3> { }

    public readonly struct Cell
    {
        public Cell(int row, int column) { Row = row; Column = column; }
        public int Row { get; }
        public int Column { get; }
    }

    /// <summary>Code that a model cannot follow.</summary>
    public class Weather
    {
        [JsonConverter(typeof(HexConverter))] public int Seed = 255;
        public List<int> Winds = new List<int>();
        public int Days;
        public string Forecast => Winds == null ? "" : string.Join("/", Winds.OrderBy(wind => wind));
    }

    public class HexConverter : JsonConverter<int>
    {
        public override void WriteJson(JsonWriter writer, int value, JsonSerializer _) => writer.WriteValue(value.ToString("X8"));
        public override int ReadJson(JsonReader reader, Type type, int existing, bool has, JsonSerializer _) => Convert.ToInt32((string)reader.Value, 16);
    }

    /// <summary>Shares its name with a class in the save.</summary>
    public class Trader { public string Stall; }
}
