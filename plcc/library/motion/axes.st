(* What the engines and the firmware call, for all axes together.

   The compiler leaves out a branch under IF USES(...) unless the program uses one of the blocks or
   functions named. That works only in what is reached from here, since this is compiled last. *)

// The compiler lays the program's axes side by side, and puts them in the place of these.
VAR_GLOBAL CONSTANT
  AXIS_COUNT : DINT := 1;
END_VAR

VAR_GLOBAL
  AXES : ARRAY[1..AXIS_COUNT] OF AXIS_REF;
  TASK_SCANS : UDINT := 1;  // until the running task is next due; the task dispatch sets it
END_VAR

// At the end of each scan, so an axis is planned for at most once however many blocks ask.
FUNCTION AXES_PLAN
  VAR Number : DINT; END_VAR
  IF USES(MC_GroupEnable) THEN
    GROUPS_PLAN();
  END_IF;
  IF USES(MOVE_BEGIN) THEN
    FOR Number := 1 TO AXIS_COUNT DO
      IF USES(MC_Jog) THEN
        JOG_WATCH(AXES[Number].Command);
      END_IF;
      MOVE_PLAN(AXES[Number]);
    END_FOR;
  END_IF;
END_FUNCTION

// Every 1 ms. Each set point is taken after those that it depends on.
FUNCTION AXES_SERVO
  VAR Number : DINT; END_VAR
  FOR Number := 1 TO AXIS_COUNT DO
    AXIS_SENSE(AXES[Number]);
  END_FOR;
  IF USES(MC_GroupEnable) THEN
    GROUPS_WATCH();
  END_IF;
  FOR Number := 1 TO AXIS_COUNT DO
    AXIS_ADVANCE(AXES[Number]);
  END_FOR;
  IF USES(MC_GroupEnable) THEN
    GROUPS_SERVO();
  END_IF;
  IF USES(MC_GearIn, MC_CamIn) THEN
    SLAVES_SERVO();
  END_IF;
  FOR Number := 1 TO AXIS_COUNT DO
    AXIS_CONTROL(AXES[Number]);
  END_FOR;
END_FUNCTION

// After the tick that releases a scan.
FUNCTION AXES_EXCHANGE
  VAR Number : DINT; END_VAR
  FOR Number := 1 TO AXIS_COUNT DO
    AXES[Number].Number := Number;
    AXIS_EXCHANGE(AXES[Number]);
  END_FOR;
  IF USES(MC_GroupEnable) THEN
    GROUPS_EXCHANGE();
  END_IF;
END_FUNCTION

// The PLC has stopped, and there will be no more ticks.
FUNCTION AXES_SHUTDOWN
  VAR Number : DINT; END_VAR
  FOR Number := 1 TO AXIS_COUNT DO
    AXIS_SHUTDOWN(AXES[Number]);
  END_FOR;
END_FUNCTION
