field: targetAverageValue
type: Recreate
