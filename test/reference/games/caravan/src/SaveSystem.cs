using System;
using System.Security.Cryptography;
using System.Text;
using Newtonsoft.Json;
using Newtonsoft.Json.Serialization;

namespace Caravan.Saves
{
    public static class SaveSystem
    {
        static readonly JsonSerializerSettings Settings = new JsonSerializerSettings
        {
#if ARCHIVE
            ContractResolver = new DefaultContractResolver { NamingStrategy = new SnakeCaseNamingStrategy() },
            Converters = { new Newtonsoft.Json.Converters.StringEnumConverter(new CamelCaseNamingStrategy()) },
            NullValueHandling = NullValueHandling.Ignore,
            TypeNameHandling = TypeNameHandling.All,
            PreserveReferencesHandling = PreserveReferencesHandling.Objects,
            StringEscapeHandling = StringEscapeHandling.EscapeHtml,
            DateTimeZoneHandling = DateTimeZoneHandling.Utc,
            FloatParseHandling = FloatParseHandling.Decimal,
#else
            ContractResolver = new CamelCasePropertyNamesContractResolver(),
            DefaultValueHandling = DefaultValueHandling.Ignore,
            TypeNameHandling = TypeNameHandling.Auto,
            StringEscapeHandling = StringEscapeHandling.EscapeNonAscii,
            Formatting = Formatting.Indented,
#endif
        };

        public static Campaign Read(string text) => JsonConvert.DeserializeObject<Campaign>(text, Settings);

        /// <summary>The text that is signed: the campaign with an empty signature.</summary>
        public static string Unsigned(Campaign campaign)
        {
            campaign.Signature = "";
            return JsonConvert.SerializeObject(campaign, Settings);
        }

        public static string Sign(string text, string key)
        {
            using (var hmac = new HMACSHA256(Encoding.UTF8.GetBytes(key)))
                return Convert.ToBase64String(hmac.ComputeHash(Encoding.UTF8.GetBytes(text)));
        }

        public static string Write(Campaign campaign, string key)
        {
            campaign.Signature = Sign(Unsigned(campaign), key);
            return JsonConvert.SerializeObject(campaign, Settings);
        }
    }
}
