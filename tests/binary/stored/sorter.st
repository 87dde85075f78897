// The source of the .plcb files beside it, one for each format version. Never rebuild those.
TYPE
    Class : (Light := 1, Heavy);
    Bin : STRUCT Count : INT; Mass : REAL; END_STRUCT;
END_TYPE

PROGRAM Main
VAR
    Arrived AT %IX0.0 : BOOL;
    Pusher AT %QX0.0 : BOOL;
    Weight : REAL;
    Last : Class;
    Bins : ARRAY[1..2] OF Bin;
    Edge : R_TRIG;
    Settle : TON;
    Slot : INT;
END_VAR
Edge(CLK := Arrived);
IF Edge.Q THEN
    Last := SEL(Weight > 10.0, Light, Heavy);
    Slot := TO_INT(Last);
    Bins[Slot].Count := Bins[Slot].Count + 1;
    Bins[Slot].Mass := Bins[Slot].Mass + Weight;
END_IF;
Settle(IN := Arrived AND Last = Heavy, PT := T#50ms, Q => Pusher);
END_PROGRAM
