(* Calls of the user's own functions and blocks, one within another. *)
FUNCTION Clamp : DINT
VAR_INPUT Low, Value, High : DINT; END_VAR
Clamp := Value;
IF Value < Low THEN Clamp := Low; ELSIF Value > High THEN Clamp := High; END_IF;
END_FUNCTION

FUNCTION_BLOCK Slew
VAR_INPUT Target, Rate : DINT; END_VAR
VAR_OUTPUT Value : DINT; Arrived : BOOL; END_VAR
Value := Value + Clamp(Low := 0 - Rate, Value := Target - Value, High := Rate);
Arrived := Value = Target;
END_FUNCTION_BLOCK

FUNCTION_BLOCK Shuttle
VAR_INPUT Run : BOOL; Stroke, Rate : DINT; END_VAR
VAR_OUTPUT Position, Trips : DINT; END_VAR
VAR Phase : INT; Travel : Slew; END_VAR
CASE Phase OF
    0: IF Run THEN Phase := 1; END_IF;
    1: Travel(Target := Stroke, Rate := Rate);
       IF Travel.Arrived THEN Phase := 2; END_IF;
    2: Travel(Target := 0, Rate := Rate * 2);
       IF Travel.Arrived THEN Phase := 0; Trips := Trips + 1; END_IF;
END_CASE;
Position := Travel.Value;
END_FUNCTION_BLOCK

PROGRAM Kernel
VAR Result : DINT; Feeder : Shuttle; Lifter : Shuttle; Pusher : Shuttle; Gate : Shuttle; END_VAR
Feeder(Run := TRUE, Stroke := 100, Rate := 7);
Lifter(Run := Feeder.Position > 50, Stroke := 300, Rate := 11);
Pusher(Run := Lifter.Trips > 0, Stroke := Feeder.Trips * 10, Rate := 3);
Gate(Run := Pusher.Position = 0, Stroke := 80, Rate := Lifter.Trips + 1);
Result := Result + Feeder.Position + Lifter.Position + Pusher.Position + Gate.Position;
END_PROGRAM

CONFIGURATION Cell
RESOURCE Chip ON PLC
TASK Cyclic(INTERVAL := T#10ms, PRIORITY := 0);
PROGRAM Main WITH Cyclic : Kernel;
END_RESOURCE
END_CONFIGURATION
