(* A rotary knife cuts a moving web into sheets. The blade's circle is 120 mm and a sheet is 200 mm,
   so the knife keeps pace with the web while it cuts, and slows down in between.
   Both positions are 0 at a cut. *)

PROGRAM RotaryKnife
  VAR_EXTERNAL Web, Knife : AXIS_REF; END_VAR
  VAR
    RunSwitch AT %IX0.0 : BOOL;
    Cutting AT %QX0.0 : BOOL;
    WebSpeed : LREAL := 150.0;
    Sheets : UDINT;
    Profile : MC_CAM_REF := (Count := 4, Points := [
      (Master := 0.0, Slave := 0.0, Slope := 1.0),
      (Master := 10.0, Slave := 10.0, Slope := 1.0),
      (Master := 190.0, Slave := 110.0, Slope := 1.0),
      (Master := 200.0, Slave := 120.0, Slope := 1.0)]);
    PowerWeb, PowerKnife : MC_Power;
    HomeWeb, HomeKnife : MC_Home;
    ToTheCut : MC_MoveAbsolute;
    Select : MC_CamTableSelect;
    Follow : MC_CamIn;
    Feed : MC_MoveVelocity;
  END_VAR

  PowerWeb(Axis := Web, Enable := TRUE);
  PowerKnife(Axis := Knife, Enable := TRUE);
  HomeWeb(Axis := Web, Execute := PowerWeb.Status, Position := 0.0);
  HomeKnife(Axis := Knife, Execute := PowerKnife.Status AND (RunSwitch OR HomeKnife.Execute),
            Position := 38.0);
  ToTheCut(Axis := Knife, Execute := HomeKnife.Done, Position := 0.0,
           Velocity := 100.0, Acceleration := 1000.0, Deceleration := 1000.0, Jerk := 20000.0);
  Select(Master := Web, Slave := Knife, CamTable := Profile, Execute := TRUE,
         Periodic := TRUE, SlaveAbsolute := TRUE);
  Follow(Master := Web, Slave := Knife, Execute := ToTheCut.Done, CamTableID := Select.CamTableID);

  // The web runs only while the knife follows it.
  Feed(Axis := Web, Execute := HomeWeb.Done, ContinuousUpdate := TRUE,
       Velocity := SEL(RunSwitch AND Follow.InSync, 0.0, WebSpeed),
       Acceleration := 1000.0, Deceleration := 1000.0, Jerk := 20000.0);

  Cutting := Follow.InSync AND (Knife.Position < 10.0 OR Knife.Position > 110.0);
  IF Follow.EndOfProfile THEN
    Sheets := Sheets + 1;
  END_IF;
END_PROGRAM

CONFIGURATION Line
  VAR_GLOBAL Web, Knife : AXIS_REF; END_VAR
  RESOURCE Cpu ON PLC
    TASK Scan(INTERVAL := T#10ms, PRIORITY := 0);
    PROGRAM Main WITH Scan : RotaryKnife;
  END_RESOURCE
END_CONFIGURATION
