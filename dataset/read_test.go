package dataset_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
)

func ExampleReadListings() {
	file, _ := dataset.ReadListings(strings.NewReader("Item;Seller Price;Buyer Price\nSofa;1.250,50 €;900 €\nLamp;40 €;45 €\n"), dataset.ReadOptions{})
	sofa := file.Scenarios[0]
	fmt.Println(sofa.Title, sofa.Currency.Format(sofa.SellerTarget.Amount))
	fmt.Println(file.Skipped[0])
	// Output:
	// Sofa €1,250.50
	// skipped 1 (line 3): the buyer's target is at or above the seller's, and must be below it
}

const clean = "id,title,description,seller_target,buyer_target\na,Café table,\"Oak, round\",1250.50,900.10\nb,Lamp,Brass,80,60\n"

var twoListings = []dataset.Scenario{
	{ID: "a", Title: "Café table", Description: "Oak, round", Currency: "USD", SellerTarget: dialogue.PriceOf(1250_50), BuyerTarget: dialogue.PriceOf(900_10)},
	{ID: "b", Title: "Lamp", Description: "Brass", Currency: "USD", SellerTarget: dialogue.PriceOf(80_00), BuyerTarget: dialogue.PriceOf(60_00)},
}

func read(text string) (dataset.ListingFile, error) {
	return dataset.ReadListings(strings.NewReader(text), dataset.ReadOptions{})
}

func encode(e encoding.Encoding, text string) string {
	encoded, _ := e.NewEncoder().String(text)
	return encoded
}

func zip(text string) string {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return zipped.String()
}

func fixture(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	if err != nil && strings.Contains(path, "shared") {
		t.Skip("CraigslistBargain is not part of the repository:", err)
	} else if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestEveryFormGivesTheSameListings(t *testing.T) {
	for name, text := range map[string]string{
		"clean":         clean,
		"BOM and CRLF":  "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":            strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":        encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), clean),
		"UTF-16 BE":     encode(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), clean),
		"Windows-1252":  encode(charmap.Windows1252, clean),
		"gzip":          zip(clean),
		"German Excel":  "sep=;\nID;Title;Description;Seller Target;Buyer Target\na;Café table;Oak, round;1.250,50;900,1\n;;;;\nb;Lamp;Brass;80;60",
		"titled TSV":    "Spring sale\n\n\tBUYER_PRICE\t Item \tDetails\tPrice (USD)\tid\n0\t$900.10\tCafé table\tOak, round\t$1,250.50\ta\n\n1\t$60\tLamp\tBrass\t 80 \tb\n",
		"JSON":          `[{"id":"a","title":"Café table","description":"Oak, round","seller_price":1250.5,"buyer_price":"$900.10"},{"id":"b","name":"Lamp","desc":["Brass"],"sellerTarget":8e1,"buyerTarget":60}]`,
		"Parquet":       fixture(t, "testdata/flat.parquet"),
		"Hugging Face":  zip(fixture(t, "testdata/huggingface.parquet")),
		"original JSON": `[{"scenario":{"post_id":"a","kbs":[{"personal":{"Role":"buyer","Target":900.1,"Bottomline":null},"item":{"Title":"Café table","Description":["Oak,"]}},{"personal":{"Role":"seller","Target":1250.5},"item":{"Title":"Café table","Description":["Oak,","round"]}}]}},` + "\n" + `{"post_id":"b","kbs":[{"personal":{"Role":"seller","Target":80},"item":{"Title":"Lamp","Description":["Brass"]}},{"personal":{"Role":"buyer","Target":60}}]}]`,
	} {
		file, err := read(text)
		if diff := cmp.Diff(twoListings, file.Scenarios); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestShiftJIS(t *testing.T) {
	file, err := read(encode(japanese.ShiftJIS, "商品名,売り手目標価格,買い手目標価格\r\n表ソフト,\"12,000円\",1万円\r\n"))
	want := []dataset.Scenario{{ID: "1", Title: "表ソフト", Currency: "JPY", SellerTarget: dialogue.PriceOf(12000), BuyerTarget: dialogue.PriceOf(10000)}}
	if diff := cmp.Diff(want, file.Scenarios); diff != "" || err != nil || !strings.Contains(file.Warnings[0], "Shift-JIS") {
		t.Error(diff, err)
	}
}

const header = "title;seller_target;buyer_target\n"

func TestPrices(t *testing.T) {
	for row, want := range map[string]dialogue.Money{
		"x;1,250;9": 1250_00, "x;1.250;9,50": 1250_00, "x;1.250 €;9": 1250_00, "x;12.500;9.50": 12_50, "x;1 250,5;9": 1250_50,
		"x;1'250.00;9": 1250_00, "x;1.25E+03;9": 1250_00, "x;1.5k;9": 1500_00, "x;1,250,000;9": 1250000_00, `27" screen;90;9`: 90_00,
	} {
		if file, err := read(header + row); err != nil || file.Scenarios[0].SellerTarget.Amount != want {
			t.Errorf("%s: %+v, %v", row, file, err)
		}
	}
	for mark, want := range map[string]dialogue.Money{",": 1250_00, ".": 1_25} {
		if file, err := dataset.ReadListings(strings.NewReader(header+"x;1.250;1"), dataset.ReadOptions{Decimal: mark}); err != nil || file.Scenarios[0].SellerTarget.Amount != want {
			t.Errorf("with the decimal mark %q: %+v, %v", mark, file, err)
		}
	}
}

func TestRefusalsNameTheRowAndCause(t *testing.T) {
	for want, text := range map[string]string{
		`line 3: seller_target: "1.250" could be 1250`: header + "x;9;5\ny;1.250;900",
		"line 2: it has 4 cells under 3":               "title,seller_target,buyer_target\nx,1,250,900",
		"line 2: a quoted cell is not closed":          header + "\"x;9;5\ny;9;5\nz;9;5",
		"line 2: it has prices in both USD and EUR":    header + "x;$9;5 €",
		`columns 2 and 3 are both "seller_target"`:     "title,seller_target,Seller Target,buyer_target\nx,9,8,5",
		"no column for buyer_target":                   "title,seller_target,offer\nx,9,5",
		"at or above the seller's":                     header + "x;5;9",
		`is in "万円"`:                                   "商品名,売り手目標価格（万円）,買い手目標価格（万円）\nx,9,5",
		`column 3 is in "$000"`:                        "title,buyer_target,seller_target ($000)\nx,5,9",
		"line 2: the title runs over":                  header + "\"55 TV;9;5\nScreen 27\";9;5",
		`line 2: seller_target: "1.250" could be`:      header + "x;1.250 €;1.100 €\ny;19.99 €;5 €",
		`orient="records"`:                             `{"title":{"0":"x"},"seller_target":{"0":9},"buyer_target":{"0":5}}`,
		"the file is empty":                            " \n",
		"line 2: the JSON value":                       "{\"title\":\"x\"}\n{\"title\":",
		"record 1: expected an object, found array":    "[[1]]",
		"nested past the limit of 64":                  strings.Repeat("[", 100),
		"line 2: the row is over the limit of 4 MiB":   header + strings.Repeat("x", 4<<20) + ";9;5",
		"cut short":       zip(clean)[:40],
		"damaged Parquet": fixture(t, "testdata/flat.parquet")[:900],
		"workbook":        "PK\x03\x04",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestSkipsAreCountedAndTextIsData(t *testing.T) {
	file, err := read(header + "{x} $TARGET_PRICE;9;8\n{x} $TARGET_PRICE;9;8\nb;ask;5\nc;9;\nd;9;N/A\n;9;5\ne;9;-5\n")
	want := "[skipped 1 (line 3): it repeats an earlier row skipped 1 (line 4): its seller_target is not a price " +
		"skipped 2 (line 5, line 6): it has no buyer target skipped 1 (line 7): it has no title skipped 1 (line 8): a price is zero, negative or too large]"
	if got := fmt.Sprint(file.Skipped); got != want || err != nil || file.Scenarios[0].Title != "{x} $TARGET_PRICE" || !strings.Contains(file.Warnings[0], "swings utility") {
		t.Errorf("%s, %v", got, err)
	}
}

func TestHeadingsAndSuspectRows(t *testing.T) {
	file, err := read("title,seller_target (euros),buyer_target,description\nCar,9000,8,500\n")
	if err != nil || file.Scenarios[0].Currency != dialogue.EUR || !strings.Contains(fmt.Sprint(file.Warnings), "unquoted comma") {
		t.Errorf("%+v, %v", file, err)
	}
}

func TestBuiltinListings(t *testing.T) {
	file, err := read(fixture(t, "builtin/listings.csv"))
	if len(dataset.Listings()) != 40 || len(file.Skipped)+len(file.Warnings) > 0 || err != nil || dataset.House().Validate() != nil {
		t.Errorf("%+v, %v", file, err)
	}
}

func TestCraigslistBargain(t *testing.T) {
	for name, want := range map[string][2]int{"craigslist-161.csv": {161, 161}, "cocoa-dev.json": {643, 506}, "huggingface-rows.jsonl": {200, 75}} {
		file, err := read(fixture(t, "../../shared/data/listings/"+name))
		rows := len(file.Scenarios)
		for _, skip := range file.Skipped {
			rows += len(skip.Rows)
		}
		listings, _ := dataset.Sample(file.Scenarios, 0, 1)
		if rows != want[0] || len(listings) != want[1] || err != nil || strings.Contains(fmt.Sprint(listings), "\uFFFD") {
			t.Errorf("%s: %d rows, %d listings, %v %v", name, rows, len(listings), file.Skipped, err)
		}
	}
}

func TestSampleIsByListing(t *testing.T) {
	all := dataset.Listings()
	for _, s := range dataset.Listings() {
		s.ID, s.BuyerTarget.Amount = s.ID+"-again", s.BuyerTarget.Amount-100
		all = append(all, s)
	}
	ids := func(scenarios []dataset.Scenario, n int, seed uint64) []string {
		drawn, err := dataset.Sample(scenarios, n, seed)
		var ids []string
		titles := map[string]bool{}
		for _, s := range drawn {
			ids, titles[s.Title] = append(ids, s.ID), true
		}
		if len(titles) != n || len(ids) != n || err != nil {
			t.Fatalf("%d listings in a sample of %d: %v", len(titles), n, err)
		}
		return slices.Sorted(slices.Values(ids))
	}
	ten, twenty := ids(all, 10, 1), ids(all, 20, 1)
	slices.Reverse(all)
	if !slices.Equal(ten, ids(all, 10, 1)) || slices.Equal(ten, ids(all, 10, 2)) || slices.ContainsFunc(ten, func(id string) bool { return !slices.Contains(twenty, id) }) {
		t.Error("a sample must depend on the seed, not on the order, and lie within a larger one")
	}
	if _, err := dataset.Sample(all, 41, 1); err == nil || !strings.Contains(err.Error(), "41 of 40") {
		t.Error(err)
	}
}
