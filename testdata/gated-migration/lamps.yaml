{apiVersion: lamps.example.com/v1, kind: Lamp, metadata: {name: fits}, spec: {power: 40}}
---
{apiVersion: lamps.example.com/v1, kind: Lamp, metadata: {name: lacks-watts}, spec: {}}
---
{apiVersion: lamps.example.com/v1, kind: Lamp, metadata: {name: wrong-type}, spec: {power: 40W}}
---
{apiVersion: lamps.example.com/v1, kind: Lamp, metadata: {name: pruned}, spec: {power: 40, wick: long}}
