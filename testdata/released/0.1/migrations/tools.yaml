apiVersion: tools.example.com/v1
kind: Drill
metadata:
  name: every-step
  annotations:
    tools.example.com/speed: fast
spec:
  bits:
    - colour: blue
  cases:
    red: {cord: long, size: 2}
  mode: hammer
  options:
    torque: high
  owner: ada
  manual: printed
  chuck: keyless
  power: battery
---
{apiVersion: tools.example.com/v1, kind: Drill, metadata: {name: reviewed}, spec: {chuck: keyed}}
---
{apiVersion: tools.example.com/v1, kind: Drill, metadata: {name: refused}, spec: {power: steam}}
---
{apiVersion: tools.example.com/v2, kind: Drill, metadata: {name: half-done}, spec: {speed: slow}}
---
{apiVersion: tools.example.com/v2, kind: Drill, metadata: {name: still-valid}, spec: {voltage: 12, manual: printed}}
---
{apiVersion: tools.example.com/v1, kind: Handsaw, metadata: {name: renamed}}
---
{apiVersion: tools.example.com/v1, kind: Lathe, metadata: {name: manual}}
---
{apiVersion: tools.example.com/v1, kind: Ladder, metadata: {name: called}, spec: {template: {metadata: {labels: {app: ladder}}}}}
---
{apiVersion: tools.example.com/v1, kind: Level, metadata: {name: deprecated}}
---
{apiVersion: tools.example.com/v1, kind: Clamp, metadata: {name: superseded}}
