(* The blocks for several axes. Tests write the blocks' inputs by name.
   X leads Z by a gear or a cam, Z leads Y by a gear, and all three can form a group. *)

PROGRAM Gantry
  VAR_EXTERNAL X, Y, Z : AXIS_REF; END_VAR
  VAR
    power, power_y, power_z : MC_Power;
    reset, reset_y, reset_z : MC_Reset;
    home, home_y, home_z : MC_Home;
    move, move_y, move_z : MC_MoveAbsolute;
    run : MC_MoveVelocity;
    stop, stop_z : MC_Stop;
    gear, gear_y, gear_x : MC_GearIn;
    ungear : MC_GearOut;
    table : MC_CAM_REF;
    select : MC_CamTableSelect;
    cam : MC_CamIn;
    uncam : MC_CamOut;
    group : AXES_GROUP_REF;
    add, add_y, add_z : MC_AddAxisToGroup;
    enable : MC_GroupEnable;
    disable : MC_GroupDisable;
    group_stop : MC_GroupStop;
    group_reset : MC_GroupReset;
    line : MC_MoveLinearAbsolute;
    line_by : MC_MoveLinearRelative;
    arc : MC_MoveCircularAbsolute;
    arc_by : MC_MoveCircularRelative;
  END_VAR
  power(Axis := X); power_y(Axis := Y); power_z(Axis := Z);
  reset(Axis := X); reset_y(Axis := Y); reset_z(Axis := Z);
  home(Axis := X); home_y(Axis := Y); home_z(Axis := Z);
  move(Axis := X); move_y(Axis := Y); move_z(Axis := Z);
  run(Axis := X);
  gear(Master := X, Slave := Z);
  gear_y(Master := Z, Slave := Y);
  gear_x(Master := Y, Slave := X);
  ungear(Slave := Z);
  select(Master := X, Slave := Z, CamTable := table);
  cam(Master := X, Slave := Z);
  uncam(Slave := Z);
  add(AxesGroup := group, Axis := X);
  add_y(AxesGroup := group, Axis := Y);
  add_z(AxesGroup := group, Axis := Z);
  enable(AxesGroup := group);
  disable(AxesGroup := group);
  group_reset(AxesGroup := group);
  line(AxesGroup := group);
  line_by(AxesGroup := group);
  arc(AxesGroup := group);
  arc_by(AxesGroup := group);
  group_stop(AxesGroup := group);
  stop(Axis := X); stop_z(Axis := Z);
END_PROGRAM

CONFIGURATION Bench
  VAR_GLOBAL X, Y, Z : AXIS_REF; END_VAR
  RESOURCE Cpu ON PLC
    TASK Scan(INTERVAL := T#1ms, PRIORITY := 0);
    PROGRAM Main WITH Scan : Gantry;
  END_RESOURCE
END_CONFIGURATION
