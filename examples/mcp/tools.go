package main

import (
	"context"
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

// counter serves one customer, in one chat.
type counter struct {
	shop bikeshop.Shop
	chat string
}

func newServer(ctx context.Context, shop bikeshop.Shop, customer string) (*mcp.Server, error) {
	chat, err := shop.Open(ctx, customer)
	if err != nil {
		return nil, err
	}
	c, server := counter{shop, chat.ID}, mcp.NewServer(&mcp.Implementation{Name: "haggle-shop", Version: "1"}, nil)
	addTool(server, "look", "See the item and the seller's price.", c.look)
	addTool(server, "offer", "Offer a price. The seller accepts it, or answers with its own.", c.offer)
	addTool(server, "accept", "Accept the seller's price, which you must name, and get a quote.", c.accept)
	addTool(server, "leave", "Walk away with no deal. A later offer resumes the talk.", c.leave)
	addTool(server, "confirm", "Buy the item at a quote's price. This cannot be undone.", c.confirm)
	return server, nil
}

func addTool[In any](server *mcp.Server, name, purpose string, step func(context.Context, In) (bikeshop.Chat, error)) {
	mcp.AddTool(server, &mcp.Tool{Name: name, Description: purpose},
		func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, standing, error) {
			chat, err := step(ctx, in)
			if err != nil {
				return nil, standing{}, err
			}
			return nil, standingOf(chat), nil
		})
}

func (c counter) look(context.Context, struct{}) (bikeshop.Chat, error) {
	return c.shop.Store.Load(c.chat)
}

func (c counter) offer(ctx context.Context, in price) (bikeshop.Chat, error) {
	amount, err := dialogue.USD.FromMajor(in.Price)
	if err != nil || amount <= 0 {
		return bikeshop.Chat{}, fmt.Errorf("%v is no price; offer at least a cent", in.Price)
	}
	return c.shop.Do(ctx, c.chat, dialogue.OfferOf(amount))
}

func (c counter) accept(ctx context.Context, in price) (bikeshop.Chat, error) {
	chat, err := c.shop.Store.Load(c.chat)
	if err != nil {
		return chat, err
	}
	if asked := standingOf(chat).Price; in.Price != asked {
		return chat, fmt.Errorf("the seller's price is %v; accept that, or offer %v", asked, in.Price)
	}
	yes := dialogue.Act{State: dialogue.Accept, Price: chat.Transcript.LatestOffer(dialogue.Seller)}
	return c.shop.Do(ctx, c.chat, yes)
}

func (c counter) leave(ctx context.Context, _ struct{}) (bikeshop.Chat, error) {
	return c.shop.Do(ctx, c.chat, dialogue.Act{State: dialogue.Breakdown})
}

func (c counter) confirm(_ context.Context, in quote) (bikeshop.Chat, error) {
	return c.shop.Confirm(c.chat, in.Quote, "")
}

func standingOf(chat bikeshop.Chat) standing {
	t := chat.Transcript
	s := standing{
		Item: bikeshop.Bike.Item, Description: bikeshop.Bike.Description, Status: chat.Status(), Order: chat.Order,
		Price: t.Currency.Major(t.LatestOffer(dialogue.Seller).Amount),
	}
	if deal := t.Outcome().Deal; deal.Valid {
		s.Price, s.Quote, s.Expires = t.Currency.Major(deal.Amount), chat.Quote.ID, chat.Quote.Expires.Format(time.RFC3339)
	}
	if last := t.Turns[len(t.Turns)-1]; last.Role == dialogue.Seller {
		s.Message = last.Text
	}
	return s
}
