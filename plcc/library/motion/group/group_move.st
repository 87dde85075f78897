(* What the linear and circular moves of a group do. *)

TYPE
  MC_COORD_SYSTEM : (mcMCS, mcACS, mcPCS);  // on Cartesian axes, the first two are the same
  MC_CIRC_MODE : (mcBorder, mcCenter, mcRadius);
  MC_CIRC_PATHCHOICE : (mcClockwise, mcCounterClockwise);

  GROUP_VECTOR : ARRAY[1..GROUP_MOST_AXES] OF LREAL;

  GROUP_MOVE : STRUCT
    EndPoint, AuxPoint : GROUP_VECTOR;
    Rates : MOVE_RATES;
    Mode : MC_CIRC_MODE;
    Sense : MC_CIRC_PATHCHOICE;
    Relative : BOOL;
  END_STRUCT;

  // A move that is being worked out, and may yet be refused.
  GROUP_DRAFT : STRUCT
    Shape : GROUP_SHAPE;
    Start : ARRAY[1..GROUP_MOST_AXES] OF LINT;
    Travel : GROUP_VECTOR;
    Rates : MOVE_RATES;
    Refusal : WORD;
  END_STRUCT;
END_TYPE

FUNCTION GROUP_IS_ENABLED : BOOL
  VAR_IN_OUT AxesGroup : AXES_GROUP_REF; END_VAR
  GROUP_IS_ENABLED := AxesGroup.Formed AND GROUPS[AxesGroup.Number].Path.Request.Permits.Power;
END_FUNCTION

FUNCTION GROUP_SUBMIT
  VAR_IN_OUT Call : BLOCK_CALL; AxesGroup : AXES_GROUP_REF; Move : GROUP_MOVE; END_VAR
  VAR_INPUT CoordSystem : MC_COORD_SYSTEM; BufferMode : MC_BUFFER_MODE; END_VAR
  VAR Refusal, BadPoint : WORD; Index, Number : DINT; END_VAR
  Number := AxesGroup.Number;
  IF NOT GROUP_IS_ENABLED(AxesGroup) THEN
    CALL_REFUSE(Call, GROUPS[Number].Path, MC_GROUP_DISABLED);
    RETURN;
  END_IF;
  NOTE_ERROR(Refusal, CoordSystem = mcPCS, MC_UNSUPPORTED_COORD_SYSTEM);
  NOTE_ERROR(Refusal, Move.Mode = mcRadius, MC_UNSUPPORTED_CIRC_MODE);
  BadPoint := SEL(Move.Relative, MC_BAD_POSITION, MC_BAD_DISTANCE);
  FOR Index := 1 TO GROUP_MOST_AXES DO
    IF Index > GROUPS[Number].Count THEN EXIT; END_IF;
    CHECK_LENGTH(Refusal, GROUPS[Number].Path.Config, Move.EndPoint[Index], BadPoint);
    CHECK_LENGTH(Refusal, GROUPS[Number].Path.Config, Move.AuxPoint[Index], MC_BAD_CIRCLE);
  END_FOR;
  CHECK_RATES(Refusal, GROUPS[Number].Path.Config, Move.Rates);
  CALL_SUBMIT(Call, GROUPS[Number].Path, AXIS_STATE#DiscreteMotion, BufferMode, FALSE, Refusal);
END_FUNCTION

FUNCTION GROUP_LINE_START
  VAR_IN_OUT Call : BLOCK_CALL; Group : GROUP; Move : GROUP_MOVE; END_VAR
  VAR Draft : GROUP_DRAFT; END_VAR
  GROUP_DRAFT_ENDS(Draft, Group, Move);
  Draft.Shape.Length := ENCODER_LENGTH(Group.Path.Config,
    HYPOTENUSE(HYPOTENUSE(Draft.Travel[1], Draft.Travel[2]), Draft.Travel[3]));
  GROUP_ACCEPT(Call, Group, Draft);
END_FUNCTION

FUNCTION GROUP_ARC_START
  VAR_IN_OUT Call : BLOCK_CALL; Group : GROUP; Move : GROUP_MOVE; END_VAR
  VAR Draft : GROUP_DRAFT; END_VAR
  GROUP_DRAFT_ENDS(Draft, Group, Move);
  ARC_DRAW(Group, Move, Draft);
  GROUP_ACCEPT(Call, Group, Draft);
END_FUNCTION

FUNCTION HYPOTENUSE : LREAL
  VAR_INPUT X, Y : LREAL; END_VAR
  HYPOTENUSE := SQRT(X * X + Y * Y);
END_FUNCTION

// A move starts where the members rest, or where braking the running move will bring them.
FUNCTION GROUP_DRAFT_ENDS
  VAR_IN_OUT Draft : GROUP_DRAFT; Group : GROUP; Move : GROUP_MOVE; END_VAR
  VAR Rest : SET_POINT; Points : GROUP_POINTS; Index, Number : DINT; Finish : LINT; END_VAR
  Draft.Rates := Move.Rates;
  IF NOT GROUP_AT_REST(Group.Path) THEN
    Rest.Position := STOPPING_PLACE(Group.Path, Group.Path.Command.Move.Rates);
    SHAPE_POINTS(Points, Group.Shape, Rest);
  END_IF;
  FOR Index := 1 TO GROUP_MOST_AXES DO
    IF Index > Group.Count THEN EXIT; END_IF;
    Number := Group.Members[Index];
    IF AXES[Number].Command.Leader <> ByGroup THEN  // as for homing, it must be at Standstill
      NOTE_ERROR(Draft.Refusal, TRUE, STATE_REFUSAL(AXES[Number], AXIS_STATE#Homing, FALSE));
    END_IF;
    NOTE_ERROR(Draft.Refusal, NOT AXES[Number].Homed, MC_AXIS_NOT_HOMED);
    Draft.Start[Index] := SEL(GROUP_AT_REST(Group.Path), Points[Index].Position,
                              AXES[Number].Report.Generator.Now.Position);
    Finish := MEMBER_PLACE(AXES[Number], Move.EndPoint[Index], Move.Relative, Draft.Start[Index]);
    CHECK_TRAVEL(Draft.Refusal, AXES[Number], Draft.Start[Index], Finish);
    Draft.Travel[Index] := USER_LENGTH(AXES[Number].Config, Finish - Draft.Start[Index]);
    Draft.Shape.Members[Index].Base := Draft.Start[Index];
    Draft.Shape.Members[Index].Finish := Finish;
  END_FOR;
END_FUNCTION

FUNCTION MEMBER_PLACE : LINT
  VAR_IN_OUT Member : AXIS_REF; END_VAR
  VAR_INPUT Value : LREAL; Relative : BOOL; Start : LINT; END_VAR
  IF Relative THEN
    MEMBER_PLACE := Start + ENCODER_LENGTH(Member.Config, Value);
  ELSE
    MEMBER_PLACE := ENCODER_POSITION(Member, Value);
  END_IF;
END_FUNCTION

FUNCTION STOPPING_PLACE : LINT
  VAR_IN_OUT Axis : AXIS_REF; Rates : MOVE_RATES; END_VAR
  VAR Path : MOTION_PATH; Dynamics : PATH_DYNAMICS; END_VAR
  Dynamics := DYNAMICS_OF(Axis, Rates);
  PLAN_BEGIN(Axis, Path);
  PLAN_STOP(Path, Dynamics);
  STOPPING_PLACE := Axis.Request.Start.Position + LREAL_TO_LINT(Path.Tip.Position * POSITION_SCALE);
END_FUNCTION

FUNCTION GROUP_ACCEPT
  VAR_IN_OUT Call : BLOCK_CALL; Group : GROUP; Draft : GROUP_DRAFT; END_VAR
  VAR Index : DINT; END_VAR
  IF CALL_ACCEPTED(Call, Group.Path, Draft.Refusal) THEN
    SHAPE_AIM(Draft.Shape);
    Group.Next := Draft.Shape;
    Group.NextRates := Draft.Rates;
    Group.NextTicket := Call.Ticket;
    Group.Waiting := TRUE;
    Group.Moving := TRUE;
    MOVE_BEGIN(Group.Path.Command, ToRest, 0, Group.Path.Command.Move.Rates);
    FOR Index := 1 TO GROUP_MOST_AXES DO
      IF Index > Group.Count THEN EXIT; END_IF;
      MEMBER_BEGIN(AXES[Group.Members[Index]]);
    END_FOR;
  END_IF;
END_FUNCTION

// The slopes make up what the arc, if there is one, leaves between start and finish.
FUNCTION SHAPE_AIM
  VAR_IN_OUT Shape : GROUP_SHAPE; END_VAR
  VAR Last : SET_POINT; Points : GROUP_POINTS; Index : DINT; END_VAR
  IF Shape.Length > 1 THEN
    Last.Position := Shape.Length - 1;
    SHAPE_POINTS(Points, Shape, Last);
    FOR Index := 1 TO GROUP_MOST_AXES DO
      Shape.Members[Index].Slope := FACTOR_OF(
        LINT_TO_LREAL(Shape.Members[Index].Finish - Points[Index].Position)
        / LINT_TO_LREAL(Shape.Length));
    END_FOR;
  END_IF;
END_FUNCTION

FUNCTION MEMBER_BEGIN
  VAR_IN_OUT Member : AXIS_REF; END_VAR
  IF Member.Command.Leader <> ByGroup THEN
    COMMAND_BEGIN(Member, AXIS_STATE#SynchronizedMotion);
    Member.Command.Leader := ByGroup;
    Member.Command.Endless := TRUE;
    Member.Request.Order := Couple;
  END_IF;
END_FUNCTION
