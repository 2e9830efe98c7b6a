package label_test

import (
	"strings"
	"testing"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
)

func TestPricesInALocaleReadBack(t *testing.T) {
	const markets = `en:USD en-AU:AUD en-HK:HKD ja:JPY ko:KRW zh:CNY th:THB es-MX:MXN hi:INR de:EUR da:DKK ro:RON vi:VND nl:EUR pt-BR:BRL
		es-AR:ARS es-CO:COP sv:SEK nb:NOK cs:CZK ru:RUB uk:UAH fr-CA:CAD pl:PLN pt-PT:EUR es:EUR tr:TRY id:IDR es-CL:CLP fr:EUR de-CH:CHF de:USD en:ZUP`
	for market := range strings.FieldsSeq(markets) {
		locale, currency, _ := strings.Cut(market, ":")
		chat := dialogue.Transcript{Locale: locale, Currency: dialogue.Currency(currency)}
		for _, major := range []float64{45, 1250, 12_500, 1_234_567, 1250.5} {
			price, _ := chat.Currency.FromMajor(major)
			text := "I can do " + chat.Format(price) + "."
			if got, _ := (label.Rules{}).Label(t.Context(), chat, dialogue.Seller, text); got.Act != dialogue.OfferOf(price) || !got.Sure {
				t.Errorf("%s: %q reads as %+v", market, text, got)
			}
		}
	}
}
