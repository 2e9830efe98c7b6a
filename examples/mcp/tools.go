package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/examples/internal/bikeshop"
)

type price struct {
	Price float64 `json:"price" jsonschema:"in dollars"`
}

type quote struct {
	Quote string `json:"quote" jsonschema:"the ID of the quote"`
}

// standing is what every tool returns.
type standing struct {
	Item        string `json:"item"`
	Description string `json:"description"`

	Status string `json:"status" jsonschema:"open, awaiting confirmation, expired, sold, sold out, breakdown or timeout"`

	Price float64 `json:"price,omitempty" jsonschema:"the agreed price in dollars, or else the one that the seller asks"`

	Message string `json:"message,omitempty" jsonschema:"the seller's answer"`
	Quote   string `json:"quote,omitempty" jsonschema:"the ID to confirm, once a price is agreed"`
	Expires string `json:"expires,omitempty" jsonschema:"when the quote expires, in RFC 3339"`
	Order   string `json:"order,omitempty"`
}

// counter serves one customer. Their chat is in the store, so it outlasts the process.
type counter struct {
	shop     bikeshop.Shop
	customer string
	server   *mcp.Server
}

func newServer(shop bikeshop.Shop, customer string) *mcp.Server {
	c := counter{shop, customer, mcp.NewServer(&mcp.Implementation{Name: "haggle-shop", Version: "1"}, nil)}
	reads := mcp.ToolAnnotations{ReadOnlyHint: true}
	bargains := mcp.ToolAnnotations{DestructiveHint: new(false)}
	buys := mcp.ToolAnnotations{DestructiveHint: new(true)}
	addTool(c, "look", "See the item and the seller's price.", reads, look)
	addTool(c, "offer", "Offer a price. The seller accepts it, or answers with its own.", bargains, c.offer)
	addTool(c, "accept", "Accept the seller's price, which you must name, and get a quote.", bargains, c.accept)
	addTool(c, "leave", "Walk away with no deal. A later offer resumes the talk.", bargains, c.leave)
	addTool(c, "confirm", "Buy the item at a quote's price. This cannot be undone.", buys, c.confirm)
	return c.server
}

type step[In any] func(context.Context, bikeshop.Chat, In) (bikeshop.Chat, error)

func addTool[In any](c counter, name, purpose string, hints mcp.ToolAnnotations, take step[In]) {
	mcp.AddTool(c.server, &mcp.Tool{Name: name, Description: purpose, Annotations: &hints},
		func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, standing, error) {
			chat, err := c.shop.Resume(ctx, c.customer)
			if err == nil || hints.ReadOnlyHint && errors.Is(err, bikeshop.ErrSoldOut) {
				chat, err = take(ctx, chat, in)
			}
			if err != nil {
				return nil, standing{}, err
			}
			return nil, standingOf(chat), nil
		})
}

func look(_ context.Context, chat bikeshop.Chat, _ struct{}) (bikeshop.Chat, error) { return chat, nil }

func (c counter) do(ctx context.Context, chat bikeshop.Chat, act dialogue.Act) (bikeshop.Chat, error) {
	return c.shop.Send(ctx, chat.ID, chat.Version, bikeshop.Input{Act: act})
}

func (c counter) offer(ctx context.Context, chat bikeshop.Chat, in price) (bikeshop.Chat, error) {
	amount, err := dialogue.USD.FromMajor(in.Price)
	if err != nil || amount <= 0 {
		return chat, fmt.Errorf("%v is no price; offer at least a cent", in.Price)
	}
	return c.do(ctx, chat, dialogue.OfferOf(amount))
}

func (c counter) accept(ctx context.Context, chat bikeshop.Chat, in price) (bikeshop.Chat, error) {
	if asked := standingOf(chat).Price; in.Price != asked {
		return chat, fmt.Errorf("the seller's price is %v; accept that, or offer %v", asked, in.Price)
	}
	return c.do(ctx, chat, dialogue.Act{State: dialogue.Accept, Price: dialogue.PriceOf(chat.OnOffer())})
}

func (c counter) leave(ctx context.Context, chat bikeshop.Chat, _ struct{}) (bikeshop.Chat, error) {
	return c.do(ctx, chat, dialogue.Act{State: dialogue.Breakdown})
}

func (c counter) confirm(_ context.Context, chat bikeshop.Chat, in quote) (bikeshop.Chat, error) {
	return c.shop.Confirm(chat.ID, in.Quote, "")
}

func standingOf(chat bikeshop.Chat) standing {
	t := chat.Transcript
	s := standing{
		Item: bikeshop.Bike.Item, Description: bikeshop.Bike.Description, Status: chat.Status(), Order: chat.Order,
		Price: t.Currency.Major(chat.OnOffer()),
	}
	if chat.Quote.ID != "" {
		s.Quote, s.Expires = chat.Quote.ID, chat.Quote.Expires.Format(time.RFC3339)
	}
	if n := len(t.Turns); n > 0 && t.Turns[n-1].Role == dialogue.Seller && !chat.SoldOut {
		s.Message = t.Turns[n-1].Text
	}
	return s
}
