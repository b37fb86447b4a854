using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Linq;
using System.Runtime.Serialization;
using Caravan.World;
using Newtonsoft.Json;
using Newtonsoft.Json.Converters;
using Newtonsoft.Json.Linq;
using UnityEngine;
using Ledger = System.Collections.Generic.SortedDictionary<string, decimal>;

namespace Caravan.Saves
{
    public abstract class Document
    {
        [JsonProperty(Order = -2)] public int Schema { get; set; }
        [JsonProperty("sig", Order = 100)] public string Signature { get; set; }
        public Guid Id { get; set; } = Guid.NewGuid();
        [JsonProperty] private long playTicks;
        public void Tick(long ticks) => playTicks += ticks;
    }

    public partial class Campaign : Document
    {
        public const int Stalls = 3;
        public static int Loaded;

        public string Title { get; set; } = "Untitled";
        public DateTime SavedAt { get; set; }
        public DateTimeOffset? StartedAt { get; set; }
        public TimeSpan Rested { get; set; } = TimeSpan.FromMinutes(90);
        public Trader Leader { get; set; } = new Trader("Nobody") { Morale = 0.75f };
        public List<Trader> Crew { get; } = new List<Trader>();
        public Slots<Good> Wagon { get; set; } = new();
        public Good Favourite;
        public Rules Options = new Rules();
        [JsonIgnore] public bool Dirty { get; set; }
        [NonSerialized] public int Frame;
#if UNITY_EDITOR
        public string EditorNote = "never in a build";
#else
        public char Grade = 'C';
#endif

        [JsonObject(MemberSerialization.OptIn)]
        public class Rules
        {
            [JsonProperty("diff")] [DefaultValue(Difficulty.Fair)] Difficulty difficulty = Difficulty.Fair;
            [JsonProperty(DefaultValueHandling = DefaultValueHandling.IgnoreAndPopulate), DefaultValue(80)] public byte Volume = 80;
            [JsonProperty(DefaultValueHandling = DefaultValueHandling.Include)] public bool Hints;
            [JsonProperty(Required = Required.Always)] public string Locale { get; private set; } = "en";
            [JsonProperty, DefaultValue(1)] public float Zoom = 1;
            public int NotSaved = 4;
        }
    }

    public enum Difficulty : byte { Gentle = 1, Fair, [EnumMember(Value = "no-mercy")] Cruel = Fair * 5 }

    [Flags, JsonConverter(typeof(StringEnumConverter))]
    public enum Traits { None = 0, Brave = 1 << 0, Greedy = 1 << 1, NightOwl = 1 << 2, Rogue = Greedy | NightOwl }

    public class Trader
    {
        const int XpPerLevel = 250;
        int health = 100;
        readonly List<string> titles = new List<string>();

        public Trader() { Skills["haggle"] = 1; }
        public Trader(string name) : this() { Name = name; }

        public string Name { get; set; }
        public uint Xp { get; set; }
        public int Level => (int)(Xp / XpPerLevel) + 1;
        public string Label => $"{Name} ({Level})";
        public int Health { get => health; set => health = Mathf.Clamp(value, 0, 100); }
        public float Morale { get; set; } = 0.5f;
        public short? Age { get; set; }
        public Traits Traits { get; set; }
        public bool IsRogue { get { return (Traits & Traits.Rogue) == Traits.Rogue; } }
        public string Epitaph { get; set; }
        public IReadOnlyList<string> Titles => titles;
        public Dictionary<string, sbyte> Skills { get; set; } = new Dictionary<string, sbyte>();
        public Vector3 Position;

        public bool ShouldSerializeEpitaph() => health == 0;
        public void Award(string title) => titles.Add(title);
    }

    public class Slots<T> where T : Good
    {
        public List<T> Items = new List<T>();
        public int[] Sizes = new int[Campaign.Stalls];
        public int Load => Items.Sum(item => item == null ? 0 : item.Count);
    }

    public abstract class Good
    {
        public virtual string Name { get; set; }
        public ushort Count = 1;
    }

    public class Spice : Good { public double Grams { get; set; } }

    public class Relic : Good
    {
        public override string Name { get; set; } = "Unknown relic";
        public Range<decimal> Price;
        public Relic Twin;
    }

    public struct Range<T> { public T Low; public T High; }
}

namespace Caravan.Saves
{
    public partial class Campaign
    {
        public Atlas Atlas { get; set; } = new Atlas();
        public Ledger Debts { get; set; } = new Ledger();
        public Dictionary<Difficulty, Record> Records { get; set; } = new Dictionary<Difficulty, Record>();
        [JsonProperty(ItemConverterType = typeof(StringEnumConverter))] public List<Difficulty> Beaten { get; set; }
        public Queue<(string town, int day)> Route { get; set; } = new Queue<(string, int)>();
        public Dictionary<string, object> Story { get; set; } = new Dictionary<string, object>();
        public JToken Mods { get; set; }
        public byte[] Portrait { get; set; }
        public Weather Weather { get; set; } = new Weather();
        [JsonExtensionData] IDictionary<string, JToken> rest;
    }

    public class Record
    {
        public Record(string holder, long score) { Holder = holder; Score = score; }
        public string Holder { get; }
        public long Score { get; }
        public List<float> Splits { get; set; } = new List<float>();
    }
}
