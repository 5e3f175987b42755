product: gadgets
release: "2.0"
introduced:
  gadgets.example.com/v2: [Gadget]
removed:
  - {rule: gadgets/gadget-v1, api: gadgets.example.com/v1, kinds: [Gadget], to: gadgets.example.com/v2}
