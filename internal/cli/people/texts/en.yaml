language: en
texts:
  title: A study of negotiation
  consent_title: Before you begin
  consent: |
    You are invited to take part in a study of how people negotiate. You will read some instructions, bargain with another party by text, and then answer a few questions. It takes about ten minutes.

    The other party may be a person or a computer program. You will be told which at the end. If it is a program, what you write may be sent to the company that runs it.

    We store your messages and answers, and the id that you came with. Please write nothing that could identify you.

    Taking part is voluntary. You may stop at any time, and may ask the researcher to erase your data.
  agree: I agree to take part
  decline: I do not agree
  declined: You have chosen not to take part, and nothing about you has been stored.
  class_title: Join the class
  class: |
    You will bargain with a classmate. Your teacher can read the messages, and will show every pair's result without names.
  join_code: Join code
  join: Join
  wrong_code: That is not the code. Check it and try again.
  closed: This study cannot take anyone just now. Nothing about you has been stored.
  busy: Many people are arriving at once. Please try again in a minute.
  no_id: Your link has no valid participant id. Please open the study from the site that recruited you.
  elsewhere: You have already begun this study in another browser. Please go on there, or write to the researcher.
  not_found: There is no such page. Please open the study from the link that you were given.

  instructions_title: Instructions
  instructions: |
    You will bargain over the price of an item, as its seller or its buyer. Your private brief will give your limit: the worst price that is still as good for you as no deal. The further the price is on the good side of your limit, the more you gain.
  game_instructions: |
    You will negotiate over several issues at once. Your private brief will give your points for each option, and your points if there is no deal. The other side has points of its own, which may differ from yours. Try to score as many as you can.
  rules: |
    The two sides take turns, and the number of messages is limited. On your turn you can write a message, make an offer, accept the other side's latest offer, or walk away.

    Only the buttons count. An offer or a yes that you type in a message binds nobody.

    Each reply may take up to $IDLE. After that the negotiation ends without you.
  bonus: You can earn a bonus of up to $BONUS, in proportion to your share of what the two sides could gain. No deal earns no bonus.
  minutes: $NUMBER min
  seconds: $NUMBER s
  next: Continue
  check_title: A quick check
  check: Please answer these questions. You can try as often as you need.
  reread: Read the instructions again
  wrong: That answer is missing or not right. Please try again.
  waiting_title: Finding a partner
  waiting: Please keep this page open. It will go on by itself, within $WAIT.

  brief_title: Your brief
  brief_private: Only you can see this.
  brief_seller: "You are selling: $ITEM"
  brief_buyer: "You are buying: $ITEM"
  brief_party: You are the $ROLE, and the other side is the $OTHER.
  asking: Listed price
  target: The price that you hope for
  seller_limit: "Your limit: the least that is worth taking"
  buyer_limit: "Your limit: the most that is worth paying"
  batna: Your points with no deal
  turns: Messages in all
  option: Option
  points: Your points
  share: you get $OWN, they get $THEIRS
  told_person: The other side is another participant.
  told_model: The other side is an AI model.
  told_program: The other side is a computer program.
  start: Start bargaining

  bargaining_title: Bargaining
  needs_script: This page needs JavaScript.
  conversation: Conversation
  you: You
  them: The other side
  your_turn: It is your turn, for message $NUMBER of $TOTAL.
  last_turn: This is the last message, so a new offer could not be answered.
  their_turn: Waiting for the other side…
  hurry: Please reply soon, or the negotiation will end.
  offline: The connection was lost. Trying again…
  message: Your message
  price: Your price, in $CURRENCY
  score: Your points for these options
  send: Send message only
  offer: Make offer
  accept: Accept $OFFER
  accept_terms: Accept their offer
  leave: Walk away
  did_offer: "Offer: $OFFER"
  did_accept: "Accepted: $OFFER"
  did_leave: Walked away
  worth: these terms, worth $POINTS points to you
  confirm_accept: Agree to $OFFER?
  confirm_offer: Offer $OFFER?
  confirm_leave: Walk away with no deal?
  worse: That is worse for you than no deal.
  confirm: "Yes"
  cancel: Go back
  blank: Write a message first.
  too_long: A message can have at most $NUMBER characters.
  bad_offer: Give your price as one number above zero, such as 450.
  bad_terms: Choose an option for every issue.
  unsent_offer: You have entered a price. Press "Make offer" to send it, or clear it to send only your message.
  no_offer: There is no offer to accept yet.
  out_of_turn: That was not sent, since the conversation has moved on.
  too_fast: Please wait a moment, and try again.
  stop: Stop taking part
  stop_warning: This ends the study for you, and cannot be undone.
  stop_confirm: Yes, stop now

  deal: You agreed on $OFFER.
  no_deal: The negotiation ended with no deal.
  survey_title: A few questions
  survey: Please rate each statement. You may skip any.
  survey_scale: 1 is "not at all true", 4 is "neither" and 7 is "very true".
  finish: Finish

  debrief_title: Thank you
  debrief: |
    This study looks at how people negotiate with each other and with computer programs. The item and the amounts were not real.
  ended_quit: You chose to stop.
  ended_idle: The time for your reply ran out, so the negotiation ended.
  ended_partner_left: The other side left before the end. That was not your fault.
  ended_fault: The other side could not go on, for a technical reason. That was not your fault.
  ended_no_partner: We could not find you a partner in time. That was not your fault.
  ended_full: The last place was taken while you were reading. That was not your fault.
  was_person: The other side was another participant.
  was_model: The other side was an AI model, and not a person.
  was_program: The other side was a computer program, and not a person.
  was_misled: You were told otherwise, because the study asks whether that belief changes how people bargain. We are sorry to have misled you.
  earned: Your bonus is $AMOUNT.
  code: Your completion code
  no_code: There is no completion code, since you did not finish. If a site recruited you, please withdraw your submission there.
  again: Join again
  exit: Return and submit

  results_title: The results of the class
  results_later: Your teacher will show them here.
  results_price: The shaded band is the zone, from the seller's limit of $LOW to the buyer's of $HIGH. Each dot is one pair's deal.
  results_game: The line is the frontier, where neither side can gain without the other losing. Each dot is one pair's deal, and the cross is no deal.
  results_count: $DEALS of $TOTAL pairs made a deal.
  results_own: Yours is the larger, orange dot.
  results_list: The deals as a list
  results_points: Points of the $ROLE

price_checks:
  - question: Suppose that you are selling, and your limit is 100. Which is best for you?
    options: [A deal at 80, A deal at 120, No deal]
    answer: A deal at 120
  - &closing
    question: What closes a deal?
    options: [Typing "deal" in a message, Running out of messages, Pressing the button that accepts an offer]
    answer: Pressing the button that accepts an offer
game_checks:
  - question: Suppose that you score 10 points with no deal. Which is best for you?
    options: [A deal worth 8 points to you, A deal worth 15 points to you, No deal]
    answer: A deal worth 15 points to you
  - *closing
