(* Two or three Cartesian axes that move together.

   A group has an axis of its own, Path, with no motor. Its position is the length travelled, and it
   takes commands and plans like any axis. Each member's set point is a function of it: a shape. *)

VAR_GLOBAL CONSTANT
  GROUP_MOST_AXES : DINT := 3;
END_VAR

TYPE
  GROUP_MEMBERS : ARRAY[1..GROUP_MOST_AXES] OF DINT;  // each axis's Number, or 0

  AXES_GROUP_REF : STRUCT
    Members : GROUP_MEMBERS;
    Number : DINT := 1;  // in GROUPS, once Formed by the first MC_GroupEnable
    Formed : BOOL;
  END_STRUCT;

  GROUP : STRUCT
    Path : AXIS_REF;
    Members : GROUP_MEMBERS;
    Count : DINT;
    // The scan's part
    Next : GROUP_SHAPE;
    NextRates : MOVE_RATES;
    NextTicket : UDINT;
    Waiting : BOOL;   // Next starts once the path is at rest
    Starting : BOOL;  // it does so at this exchange
    Moving : BOOL;    // the members take no commands of their own
    // The servo's part
    Shape : GROUP_SHAPE;
    Serving : DINT;  // Count, once the exchange has seen it
    Faults : DINT;
    Leading : BOOL;
  END_STRUCT;
END_TYPE

// An axis is in one group at most.
VAR_GLOBAL CONSTANT
  GROUP_MOST : DINT := MAX(AXIS_COUNT / 2, 1);
END_VAR

VAR_GLOBAL
  GROUPS : ARRAY[1..GROUP_MOST] OF GROUP;
  GROUPS_FORMED : DINT;
  GROUPED_AXES : ARRAY[1..AXIS_COUNT] OF BOOL;
END_VAR

FUNCTION GROUPS_PLAN
  VAR Number : DINT; END_VAR
  FOR Number := 1 TO GROUP_MOST DO
    GROUP_PLAN(GROUPS[Number], GROUPS[Number].Path);
  END_FOR;
END_FUNCTION

FUNCTION GROUPS_WATCH
  VAR Number : DINT; END_VAR
  FOR Number := 1 TO GROUP_MOST DO
    GROUP_WATCH(GROUPS[Number]);
  END_FOR;
END_FUNCTION

FUNCTION GROUPS_SERVO
  VAR Number : DINT; END_VAR
  FOR Number := 1 TO GROUP_MOST DO
    IF GROUPS[Number].Serving > 0 THEN
      GROUP_SERVO(GROUPS[Number], GROUPS[Number].Path.Servo);
    END_IF;
  END_FOR;
END_FUNCTION

FUNCTION GROUPS_EXCHANGE
  VAR Number : DINT; END_VAR
  FOR Number := 1 TO GROUP_MOST DO
    IF GROUPS[Number].Count > 0 THEN
      GROUP_EXCHANGE(GROUPS[Number], GROUPS[Number].Path);
    END_IF;
  END_FOR;
END_FUNCTION

// A corner cannot be taken at speed, so a new shape waits while the path brakes along the old one.
FUNCTION GROUP_PLAN
  VAR_IN_OUT Group : GROUP; Path : AXIS_REF; END_VAR
  Group.Waiting := Group.Waiting AND COMMAND_RUNS(Path.Command, Group.NextTicket);
  IF Group.Waiting AND GROUP_AT_REST(Path) THEN
    Group.Waiting := FALSE;
    Group.Starting := TRUE;
    Group.Next.Origin := PREDICTED_POSITION(Path);
    MOVE_BEGIN(Path.Command, ToTarget, Group.Next.Origin + Group.Next.Length, Group.NextRates);
  END_IF;
  MOVE_PLAN(Path);
  Path.Command.Endless := Group.Waiting;
END_FUNCTION

FUNCTION GROUP_AT_REST : BOOL
  VAR_IN_OUT Path : AXIS_REF; END_VAR
  GROUP_AT_REST := GENERATOR_AT_REST(Path.Report.Generator, Path.Request.Plan);
END_FUNCTION

// A new fault on one member is a fault on all. If one leaves the path, the others halt.
FUNCTION GROUP_WATCH
  VAR_IN_OUT Group : GROUP; END_VAR
  VAR Index, Number, Faults : DINT; Broken, Spreads : BOOL; END_VAR
  FOR Index := 1 TO GROUP_MOST_AXES DO
    IF Index > Group.Serving THEN EXIT; END_IF;
    Number := Group.Members[Index];
    Faults := Faults + BOOL_TO_DINT(AXES[Number].Servo.Fault <> MC_NO_ERROR);
    Broken := Broken OR (Group.Leading AND AXES[Number].Servo.Generator.Leader <> ByGroup);
  END_FOR;
  Spreads := Faults > Group.Faults AND Group.Path.Servo.Permits.Power;
  Group.Faults := SEL(Spreads, Faults, Group.Serving);
  Group.Leading := Group.Leading AND NOT (Spreads OR Broken);
  FOR Index := 1 TO GROUP_MOST_AXES DO
    IF Index > Group.Serving THEN EXIT; END_IF;
    Number := Group.Members[Index];
    IF Spreads THEN
      SERVO_FAULT(AXES[Number].Servo, AXES[Number].Config, MC_GROUP_MEMBER_FAULT);
    ELSIF Broken THEN
      SERVO_HALT(AXES[Number].Servo, AXES[Number].Config, MC_NO_ERROR);
    END_IF;
  END_FOR;
END_FUNCTION

FUNCTION GROUP_SERVO
  VAR_IN_OUT Group : GROUP; Path : AXIS_SERVO_STATE; END_VAR
  VAR Points : GROUP_POINTS; Index, Number : DINT; END_VAR
  GENERATOR_STEP(Path.Generator, Path.Plan);
  SERVO_COUNT_TICKS(Path, Group.Path.Config);
  IF Group.Leading THEN
    SHAPE_POINTS(Points, Group.Shape, Path.Generator.Now);
    FOR Index := 1 TO GROUP_MOST_AXES DO
      IF Index > Group.Serving THEN EXIT; END_IF;
      Number := Group.Members[Index];
      SERVO_BE_LED(AXES[Number].Servo, AXES[Number].Config, Points[Index], MC_NO_ERROR);
    END_FOR;
  END_IF;
END_FUNCTION

// After the members' own exchange.
FUNCTION GROUP_EXCHANGE
  VAR_IN_OUT Group : GROUP; Path : AXIS_REF; END_VAR
  VAR Intact : BOOL; END_VAR
  Group.Serving := Group.Count;
  Intact := GROUP_GATHER(Group, Path);
  IF Group.Moving AND NOT Intact AND NOT Path.Fault THEN
    COMMAND_BEGIN(Path, AXIS_STATE#Standstill);
  ELSIF Path.Command.Motion <> AXIS_STATE#Standstill THEN
    EXCHANGE_COMMAND(Path);
  END_IF;
  IF Path.Command.Motion = AXIS_STATE#Standstill THEN
    GROUP_RELEASE(Group, Path);
  ELSIF Group.Starting THEN
    Group.Shape := Group.Next;
    Group.Leading := TRUE;
  END_IF;
  Group.Starting := FALSE;
  EXCHANGE_REPORT(Path);
  AXIS_UPDATE_STATE(Path);
END_FUNCTION

// The path is powered, sound and settled only if every member is. TRUE if it commands them all.
FUNCTION GROUP_GATHER : BOOL
  VAR_IN_OUT Group : GROUP; Path : AXIS_REF; END_VAR
  VAR Index, Number : DINT; END_VAR
  GROUP_GATHER := TRUE;
  Path.Servo.Permits := Path.Request.Permits;
  Path.Report.Powered := Path.Servo.Permits.Power;
  Path.ErrorID := MC_NO_ERROR;
  FOR Index := 1 TO GROUP_MOST_AXES DO
    IF Index > Group.Count THEN EXIT; END_IF;
    Number := Group.Members[Index];
    GROUP_GATHER := GROUP_GATHER AND AXES[Number].Command.Leader = ByGroup;
    Path.Report.Powered := Path.Report.Powered AND AXES[Number].Report.Powered;
    Path.Servo.RestTicks := MIN(Path.Servo.RestTicks, AXES[Number].Servo.RestTicks);
    Path.Servo.WindowTicks := MIN(Path.Servo.WindowTicks, AXES[Number].Servo.WindowTicks);
    IF AXES[Number].Fault
      AND (Path.ErrorID = MC_NO_ERROR OR Path.ErrorID = MC_GROUP_MEMBER_FAULT) THEN
      Path.ErrorID := AXES[Number].ErrorID;
    END_IF;
  END_FOR;
  Path.Servo.Fault := Path.ErrorID;
  Path.Fault := Path.ErrorID <> MC_NO_ERROR;
END_FUNCTION

// The path has no command: its members are on their own again, and halt if they still move.
FUNCTION GROUP_RELEASE
  VAR_IN_OUT Group : GROUP; Path : AXIS_REF; END_VAR
  VAR Index : DINT; END_VAR
  GENERATOR_PLACE(Path.Servo.Generator, 0);
  Group.Moving := FALSE;
  Group.Leading := FALSE;
  FOR Index := 1 TO GROUP_MOST_AXES DO
    IF Index > Group.Count THEN EXIT; END_IF;
    MEMBER_RELEASE(AXES[Group.Members[Index]], Path.Servo.Fault);
  END_FOR;
END_FUNCTION

FUNCTION MEMBER_RELEASE
  VAR_IN_OUT Member : AXIS_REF; END_VAR
  VAR_INPUT Fault : WORD; END_VAR
  IF Member.Command.Leader = ByGroup THEN
    SERVO_HALT(Member.Servo, Member.Config, MC_NO_ERROR);
    IF Member.Servo.WindowTicks = SETTLED_TICKS THEN
      COMMAND_BEGIN(Member, AXIS_STATE#Standstill);
    ELSE
      COMMAND_BEGIN(Member, AXIS_STATE#Stopping);
      IF Fault = MC_NOT_IN_POSITION THEN
        SERVO_FAULT(Member.Servo, Member.Config, Fault);
      END_IF;
    END_IF;
  END_IF;
END_FUNCTION
