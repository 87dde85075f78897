<?xml version='1.0' encoding='UTF-8'?>
<project xmlns="http://www.plcopen.org/xml/tc6_0201" xmlns:xhtml="http://www.w3.org/1999/xhtml">
  <fileHeader companyName="plcc" productName="Homing" productVersion="1" creationDateTime="2027-01-02T12:00:00"/>
  <contentHeader name="Homing" modificationDateTime="2027-01-02T12:00:00">
    <coordinateInfo>
      <fbd>
        <scaling x="10" y="10"/>
      </fbd>
      <ld>
        <scaling x="10" y="10"/>
      </ld>
      <sfc>
        <scaling x="10" y="10"/>
      </sfc>
    </coordinateInfo>
  </contentHeader>
  <types>
    <dataTypes/>
    <pous>
      <pou name="Main" pouType="program">
        <interface>
          <localVars>
            <variable name="HomeButton" address="%IX0.0">
              <type>
                <BOOL/>
              </type>
              <documentation>
                <xhtml:p><![CDATA[Starts homing]]></xhtml:p>
              </documentation>
            </variable>
            <variable name="ForwardButton" address="%IX0.1">
              <type>
                <BOOL/>
              </type>
              <documentation>
                <xhtml:p><![CDATA[Jogs forward while held]]></xhtml:p>
              </documentation>
            </variable>
            <variable name="BackButton" address="%IX0.2">
              <type>
                <BOOL/>
              </type>
              <documentation>
                <xhtml:p><![CDATA[Jogs back while held]]></xhtml:p>
              </documentation>
            </variable>
            <variable name="ResetButton" address="%IX0.3">
              <type>
                <BOOL/>
              </type>
              <documentation>
                <xhtml:p><![CDATA[Clears a fault]]></xhtml:p>
              </documentation>
            </variable>
            <variable name="Homed" address="%QX0.0">
              <type>
                <BOOL/>
              </type>
              <documentation>
                <xhtml:p><![CDATA[Position is valid]]></xhtml:p>
              </documentation>
            </variable>
            <variable name="Fault" address="%QX0.1">
              <type>
                <BOOL/>
              </type>
              <documentation>
                <xhtml:p><![CDATA[The axis is in ErrorStop]]></xhtml:p>
              </documentation>
            </variable>
          </localVars>
          <localVars>
            <variable name="Position">
              <type>
                <LREAL/>
              </type>
              <documentation>
                <xhtml:p><![CDATA[In mm, by the encoder]]></xhtml:p>
              </documentation>
            </variable>
            <variable name="Powered">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Resetting">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Ready">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="HomeWanted">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="HomeStart">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Jogging">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="JogRefused">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="PowerX">
              <type>
                <derived name="MC_Power"/>
              </type>
            </variable>
            <variable name="ResetX">
              <type>
                <derived name="MC_Reset"/>
              </type>
            </variable>
            <variable name="HomeX">
              <type>
                <derived name="MC_Home"/>
              </type>
            </variable>
            <variable name="JogX">
              <type>
                <derived name="MC_Jog"/>
              </type>
            </variable>
          </localVars>
          <externalVars>
            <variable name="X">
              <type>
                <derived name="AXIS_REF"/>
              </type>
            </variable>
          </externalVars>
        </interface>
        <body>
          <LD>
            <comment localId="1" height="40" width="930">
              <position x="40" y="20"/>
              <content>
                <xhtml:p><![CDATA[The axis is powered from the start.]]></xhtml:p>
              </content>
            </comment>
            <leftPowerRail localId="2" height="40" width="10">
              <position x="40" y="150"/>
              <connectionPointOut formalParameter="">
                <relPosition x="10" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <inVariable localId="3" height="30" width="50" negated="false">
              <position x="500" y="195"/>
              <connectionPointOut>
                <relPosition x="50" y="15"/>
              </connectionPointOut>
              <expression>TRUE</expression>
            </inVariable>
            <inVariable localId="4" height="30" width="50" negated="false">
              <position x="500" y="235"/>
              <connectionPointOut>
                <relPosition x="50" y="15"/>
              </connectionPointOut>
              <expression>TRUE</expression>
            </inVariable>
            <inVariable localId="5" height="30" width="30" negated="false">
              <position x="520" y="115"/>
              <connectionPointOut>
                <relPosition x="30" y="15"/>
              </connectionPointOut>
              <expression>X</expression>
            </inVariable>
            <block localId="6" typeName="MC_Power" instanceName="PowerX" height="220" width="210">
              <position x="590" y="90"/>
              <inputVariables>
                <variable formalParameter="Enable">
                  <connectionPointIn>
                    <relPosition x="0" y="80"/>
                    <connection refLocalId="2">
                      <position x="590" y="170"/>
                      <position x="50" y="170"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="EnablePositive">
                  <connectionPointIn>
                    <relPosition x="0" y="120"/>
                    <connection refLocalId="3">
                      <position x="590" y="210"/>
                      <position x="550" y="210"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="EnableNegative">
                  <connectionPointIn>
                    <relPosition x="0" y="160"/>
                    <connection refLocalId="4">
                      <position x="590" y="250"/>
                      <position x="550" y="250"/>
                    </connection>
                  </connectionPointIn>
                </variable>
              </inputVariables>
              <inOutVariables>
                <variable formalParameter="Axis">
                  <connectionPointIn>
                    <relPosition x="0" y="40"/>
                    <connection refLocalId="5">
                      <position x="590" y="130"/>
                      <position x="550" y="130"/>
                    </connection>
                  </connectionPointIn>
                  <connectionPointOut>
                    <relPosition x="210" y="40"/>
                  </connectionPointOut>
                </variable>
              </inOutVariables>
              <outputVariables>
                <variable formalParameter="Status">
                  <connectionPointOut>
                    <relPosition x="210" y="80"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="Valid">
                  <connectionPointOut>
                    <relPosition x="210" y="120"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="Error">
                  <connectionPointOut>
                    <relPosition x="210" y="160"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="ErrorID">
                  <connectionPointOut>
                    <relPosition x="210" y="200"/>
                  </connectionPointOut>
                </variable>
              </outputVariables>
            </block>
            <coil localId="7" height="20" width="30" negated="false">
              <position x="860" y="160"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="6" formalParameter="Status">
                  <position x="860" y="170"/>
                  <position x="800" y="170"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>Powered</variable>
            </coil>
            <rightPowerRail localId="8" height="40" width="10">
              <position x="960" y="150"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="7">
                  <position x="960" y="170"/>
                  <position x="890" y="170"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <comment localId="9" height="40" width="930">
              <position x="40" y="340"/>
              <content>
                <xhtml:p><![CDATA[A reset waits until the axis has stopped, and ends once it has power again.]]></xhtml:p>
              </content>
            </comment>
            <leftPowerRail localId="10" height="40" width="10">
              <position x="40" y="470"/>
              <connectionPointOut formalParameter="">
                <relPosition x="10" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="11" height="20" width="30" negated="false">
              <position x="110" y="480"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="10">
                  <position x="110" y="490"/>
                  <position x="50" y="490"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>ResetButton</variable>
            </contact>
            <inVariable localId="12" height="30" width="30" negated="false">
              <position x="520" y="435"/>
              <connectionPointOut>
                <relPosition x="30" y="15"/>
              </connectionPointOut>
              <expression>X</expression>
            </inVariable>
            <block localId="13" typeName="MC_Reset" instanceName="ResetX" height="220" width="210">
              <position x="590" y="410"/>
              <inputVariables>
                <variable formalParameter="Execute">
                  <connectionPointIn>
                    <relPosition x="0" y="80"/>
                    <connection refLocalId="11">
                      <position x="590" y="490"/>
                      <position x="140" y="490"/>
                    </connection>
                  </connectionPointIn>
                </variable>
              </inputVariables>
              <inOutVariables>
                <variable formalParameter="Axis">
                  <connectionPointIn>
                    <relPosition x="0" y="40"/>
                    <connection refLocalId="12">
                      <position x="590" y="450"/>
                      <position x="550" y="450"/>
                    </connection>
                  </connectionPointIn>
                  <connectionPointOut>
                    <relPosition x="210" y="40"/>
                  </connectionPointOut>
                </variable>
              </inOutVariables>
              <outputVariables>
                <variable formalParameter="Done">
                  <connectionPointOut>
                    <relPosition x="210" y="80"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="Busy">
                  <connectionPointOut>
                    <relPosition x="210" y="120"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="Error">
                  <connectionPointOut>
                    <relPosition x="210" y="160"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="ErrorID">
                  <connectionPointOut>
                    <relPosition x="210" y="200"/>
                  </connectionPointOut>
                </variable>
              </outputVariables>
            </block>
            <coil localId="14" height="20" width="30" negated="false">
              <position x="860" y="520"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="13" formalParameter="Busy">
                  <position x="860" y="530"/>
                  <position x="800" y="530"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>Resetting</variable>
            </coil>
            <rightPowerRail localId="15" height="40" width="10">
              <position x="960" y="510"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="14">
                  <position x="960" y="530"/>
                  <position x="890" y="530"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <comment localId="16" height="40" width="930">
              <position x="40" y="660"/>
              <content>
                <xhtml:p><![CDATA[Buttons that are pressed before the axis is ready wait for it.]]></xhtml:p>
              </content>
            </comment>
            <leftPowerRail localId="17" height="40" width="10">
              <position x="40" y="730"/>
              <connectionPointOut formalParameter="">
                <relPosition x="10" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="18" height="20" width="30" negated="false">
              <position x="110" y="740"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="17">
                  <position x="110" y="750"/>
                  <position x="50" y="750"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>Powered</variable>
            </contact>
            <contact localId="19" height="20" width="30" negated="true">
              <position x="230" y="740"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="18">
                  <position x="230" y="750"/>
                  <position x="140" y="750"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>Resetting</variable>
            </contact>
            <coil localId="20" height="20" width="30" negated="false">
              <position x="860" y="740"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="19">
                  <position x="860" y="750"/>
                  <position x="260" y="750"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>Ready</variable>
            </coil>
            <rightPowerRail localId="21" height="40" width="10">
              <position x="960" y="730"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="20">
                  <position x="960" y="750"/>
                  <position x="890" y="750"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <comment localId="22" height="40" width="930">
              <position x="40" y="800"/>
              <content>
                <xhtml:p><![CDATA[Remember a press of the home button until homing starts. A fault forgets it.]]></xhtml:p>
              </content>
            </comment>
            <leftPowerRail localId="23" height="100" width="10">
              <position x="40" y="870"/>
              <connectionPointOut formalParameter="">
                <relPosition x="10" y="20"/>
              </connectionPointOut>
              <connectionPointOut formalParameter="">
                <relPosition x="10" y="80"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="24" height="20" width="30" negated="false" edge="rising">
              <position x="110" y="880"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="23">
                  <position x="110" y="890"/>
                  <position x="50" y="890"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>HomeButton</variable>
            </contact>
            <contact localId="25" height="20" width="30" negated="false">
              <position x="110" y="940"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="23">
                  <position x="110" y="950"/>
                  <position x="50" y="950"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>HomeWanted</variable>
            </contact>
            <contact localId="26" height="20" width="30" negated="true">
              <position x="230" y="940"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="25">
                  <position x="230" y="950"/>
                  <position x="140" y="950"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>HomeStart</variable>
            </contact>
            <contact localId="27" height="20" width="30" negated="true">
              <position x="400" y="880"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="24">
                  <position x="400" y="890"/>
                  <position x="140" y="890"/>
                </connection>
                <connection refLocalId="26">
                  <position x="400" y="890"/>
                  <position x="320" y="890"/>
                  <position x="320" y="950"/>
                  <position x="260" y="950"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>X.Fault</variable>
            </contact>
            <contact localId="28" height="20" width="30" negated="false">
              <position x="400" y="940"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="24">
                  <position x="400" y="950"/>
                  <position x="320" y="950"/>
                  <position x="320" y="890"/>
                  <position x="140" y="890"/>
                </connection>
                <connection refLocalId="26">
                  <position x="400" y="950"/>
                  <position x="260" y="950"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>Resetting</variable>
            </contact>
            <coil localId="29" height="20" width="30" negated="false">
              <position x="860" y="880"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="27">
                  <position x="860" y="890"/>
                  <position x="430" y="890"/>
                </connection>
                <connection refLocalId="28">
                  <position x="860" y="890"/>
                  <position x="490" y="890"/>
                  <position x="490" y="950"/>
                  <position x="430" y="950"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>HomeWanted</variable>
            </coil>
            <rightPowerRail localId="30" height="40" width="10">
              <position x="960" y="870"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="29">
                  <position x="960" y="890"/>
                  <position x="890" y="890"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <comment localId="31" height="40" width="930">
              <position x="40" y="1000"/>
              <content>
                <xhtml:p><![CDATA[Home on the cam's left edge, and call the next index pulse 38 mm. The method and speeds are in machine.toml.]]></xhtml:p>
              </content>
            </comment>
            <leftPowerRail localId="32" height="40" width="10">
              <position x="40" y="1130"/>
              <connectionPointOut formalParameter="">
                <relPosition x="10" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="33" height="20" width="30" negated="false">
              <position x="110" y="1140"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="32">
                  <position x="110" y="1150"/>
                  <position x="50" y="1150"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>HomeWanted</variable>
            </contact>
            <contact localId="34" height="20" width="30" negated="false">
              <position x="230" y="1140"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="33">
                  <position x="230" y="1150"/>
                  <position x="140" y="1150"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>Ready</variable>
            </contact>
            <contact localId="35" height="20" width="30" negated="true">
              <position x="350" y="1140"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="34">
                  <position x="350" y="1150"/>
                  <position x="260" y="1150"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>Jogging</variable>
            </contact>
            <coil localId="36" height="20" width="30" negated="false">
              <position x="470" y="1140"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="35">
                  <position x="470" y="1150"/>
                  <position x="380" y="1150"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>HomeStart</variable>
            </coil>
            <inVariable localId="37" height="30" width="50" negated="false">
              <position x="500" y="1175"/>
              <connectionPointOut>
                <relPosition x="50" y="15"/>
              </connectionPointOut>
              <expression>38.0</expression>
            </inVariable>
            <inVariable localId="38" height="30" width="30" negated="false">
              <position x="520" y="1095"/>
              <connectionPointOut>
                <relPosition x="30" y="15"/>
              </connectionPointOut>
              <expression>X</expression>
            </inVariable>
            <block localId="39" typeName="MC_Home" instanceName="HomeX" height="300" width="210">
              <position x="590" y="1070"/>
              <inputVariables>
                <variable formalParameter="Execute">
                  <connectionPointIn>
                    <relPosition x="0" y="80"/>
                    <connection refLocalId="36">
                      <position x="590" y="1150"/>
                      <position x="500" y="1150"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="Position">
                  <connectionPointIn>
                    <relPosition x="0" y="120"/>
                    <connection refLocalId="37">
                      <position x="590" y="1190"/>
                      <position x="550" y="1190"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="BufferMode">
                  <connectionPointIn>
                    <relPosition x="0" y="160"/>
                  </connectionPointIn>
                </variable>
              </inputVariables>
              <inOutVariables>
                <variable formalParameter="Axis">
                  <connectionPointIn>
                    <relPosition x="0" y="40"/>
                    <connection refLocalId="38">
                      <position x="590" y="1110"/>
                      <position x="550" y="1110"/>
                    </connection>
                  </connectionPointIn>
                  <connectionPointOut>
                    <relPosition x="210" y="40"/>
                  </connectionPointOut>
                </variable>
              </inOutVariables>
              <outputVariables>
                <variable formalParameter="Done">
                  <connectionPointOut>
                    <relPosition x="210" y="80"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="Busy">
                  <connectionPointOut>
                    <relPosition x="210" y="120"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="Active">
                  <connectionPointOut>
                    <relPosition x="210" y="160"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="CommandAborted">
                  <connectionPointOut>
                    <relPosition x="210" y="200"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="Error">
                  <connectionPointOut>
                    <relPosition x="210" y="240"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="ErrorID">
                  <connectionPointOut>
                    <relPosition x="210" y="280"/>
                  </connectionPointOut>
                </variable>
              </outputVariables>
            </block>
            <comment localId="40" height="40" width="930">
              <position x="40" y="1400"/>
              <content>
                <xhtml:p><![CDATA[Jog at 50 mm/s. After a fault the button has to be let go first, so a reset never restarts the axis.]]></xhtml:p>
              </content>
            </comment>
            <leftPowerRail localId="41" height="80" width="10">
              <position x="40" y="1530"/>
              <connectionPointOut formalParameter="">
                <relPosition x="10" y="20"/>
              </connectionPointOut>
              <connectionPointOut formalParameter="">
                <relPosition x="10" y="60"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="42" height="20" width="30" negated="false">
              <position x="110" y="1540"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="41">
                  <position x="110" y="1550"/>
                  <position x="50" y="1550"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>Ready</variable>
            </contact>
            <contact localId="43" height="20" width="30" negated="false">
              <position x="110" y="1580"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="41">
                  <position x="110" y="1590"/>
                  <position x="50" y="1590"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>JogRefused</variable>
            </contact>
            <contact localId="44" height="20" width="30" negated="false">
              <position x="290" y="1540"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="42">
                  <position x="290" y="1550"/>
                  <position x="140" y="1550"/>
                </connection>
                <connection refLocalId="43">
                  <position x="290" y="1550"/>
                  <position x="210" y="1550"/>
                  <position x="210" y="1590"/>
                  <position x="140" y="1590"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>ForwardButton</variable>
            </contact>
            <contact localId="45" height="20" width="30" negated="false">
              <position x="290" y="1580"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="42">
                  <position x="290" y="1590"/>
                  <position x="210" y="1590"/>
                  <position x="210" y="1550"/>
                  <position x="140" y="1550"/>
                </connection>
                <connection refLocalId="43">
                  <position x="290" y="1590"/>
                  <position x="140" y="1590"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>BackButton</variable>
            </contact>
            <inVariable localId="46" height="30" width="50" negated="false">
              <position x="500" y="1615"/>
              <connectionPointOut>
                <relPosition x="50" y="15"/>
              </connectionPointOut>
              <expression>50.0</expression>
            </inVariable>
            <inVariable localId="47" height="30" width="70" negated="false">
              <position x="480" y="1655"/>
              <connectionPointOut>
                <relPosition x="70" y="15"/>
              </connectionPointOut>
              <expression>2000.0</expression>
            </inVariable>
            <inVariable localId="48" height="30" width="70" negated="false">
              <position x="480" y="1695"/>
              <connectionPointOut>
                <relPosition x="70" y="15"/>
              </connectionPointOut>
              <expression>2000.0</expression>
            </inVariable>
            <inVariable localId="49" height="30" width="80" negated="false">
              <position x="470" y="1735"/>
              <connectionPointOut>
                <relPosition x="80" y="15"/>
              </connectionPointOut>
              <expression>40000.0</expression>
            </inVariable>
            <inVariable localId="50" height="30" width="30" negated="false">
              <position x="520" y="1495"/>
              <connectionPointOut>
                <relPosition x="30" y="15"/>
              </connectionPointOut>
              <expression>X</expression>
            </inVariable>
            <block localId="51" typeName="MC_Jog" instanceName="JogX" height="300" width="210">
              <position x="590" y="1470"/>
              <inputVariables>
                <variable formalParameter="JogForward">
                  <connectionPointIn>
                    <relPosition x="0" y="80"/>
                    <connection refLocalId="44">
                      <position x="590" y="1550"/>
                      <position x="320" y="1550"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="JogBackward">
                  <connectionPointIn>
                    <relPosition x="0" y="120"/>
                    <connection refLocalId="45">
                      <position x="590" y="1590"/>
                      <position x="320" y="1590"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="Velocity">
                  <connectionPointIn>
                    <relPosition x="0" y="160"/>
                    <connection refLocalId="46">
                      <position x="590" y="1630"/>
                      <position x="550" y="1630"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="Acceleration">
                  <connectionPointIn>
                    <relPosition x="0" y="200"/>
                    <connection refLocalId="47">
                      <position x="590" y="1670"/>
                      <position x="550" y="1670"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="Deceleration">
                  <connectionPointIn>
                    <relPosition x="0" y="240"/>
                    <connection refLocalId="48">
                      <position x="590" y="1710"/>
                      <position x="550" y="1710"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="Jerk">
                  <connectionPointIn>
                    <relPosition x="0" y="280"/>
                    <connection refLocalId="49">
                      <position x="590" y="1750"/>
                      <position x="550" y="1750"/>
                    </connection>
                  </connectionPointIn>
                </variable>
              </inputVariables>
              <inOutVariables>
                <variable formalParameter="Axis">
                  <connectionPointIn>
                    <relPosition x="0" y="40"/>
                    <connection refLocalId="50">
                      <position x="590" y="1510"/>
                      <position x="550" y="1510"/>
                    </connection>
                  </connectionPointIn>
                  <connectionPointOut>
                    <relPosition x="210" y="40"/>
                  </connectionPointOut>
                </variable>
              </inOutVariables>
              <outputVariables>
                <variable formalParameter="Done">
                  <connectionPointOut>
                    <relPosition x="210" y="80"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="Busy">
                  <connectionPointOut>
                    <relPosition x="210" y="120"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="Active">
                  <connectionPointOut>
                    <relPosition x="210" y="160"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="CommandAborted">
                  <connectionPointOut>
                    <relPosition x="210" y="200"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="Error">
                  <connectionPointOut>
                    <relPosition x="210" y="240"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="ErrorID">
                  <connectionPointOut>
                    <relPosition x="210" y="280"/>
                  </connectionPointOut>
                </variable>
              </outputVariables>
            </block>
            <coil localId="52" height="20" width="30" negated="false">
              <position x="860" y="1580"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="51" formalParameter="Busy">
                  <position x="860" y="1590"/>
                  <position x="800" y="1590"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>Jogging</variable>
            </coil>
            <coil localId="53" height="20" width="30" negated="false">
              <position x="860" y="1700"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="51" formalParameter="Error">
                  <position x="860" y="1710"/>
                  <position x="800" y="1710"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>JogRefused</variable>
            </coil>
            <rightPowerRail localId="54" height="160" width="10">
              <position x="960" y="1570"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="52">
                  <position x="960" y="1590"/>
                  <position x="890" y="1590"/>
                </connection>
              </connectionPointIn>
              <connectionPointIn>
                <relPosition x="0" y="140"/>
                <connection refLocalId="53">
                  <position x="960" y="1710"/>
                  <position x="890" y="1710"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <comment localId="55" height="40" width="930">
              <position x="40" y="1800"/>
              <content>
                <xhtml:p><![CDATA[The lamps and the position display.]]></xhtml:p>
              </content>
            </comment>
            <leftPowerRail localId="56" height="40" width="10">
              <position x="40" y="1870"/>
              <connectionPointOut formalParameter="">
                <relPosition x="10" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="57" height="20" width="30" negated="false">
              <position x="110" y="1880"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="56">
                  <position x="110" y="1890"/>
                  <position x="50" y="1890"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>X.Homed</variable>
            </contact>
            <coil localId="58" height="20" width="30" negated="false">
              <position x="860" y="1880"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="57">
                  <position x="860" y="1890"/>
                  <position x="140" y="1890"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>Homed</variable>
            </coil>
            <rightPowerRail localId="59" height="40" width="10">
              <position x="960" y="1870"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="58">
                  <position x="960" y="1890"/>
                  <position x="890" y="1890"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="60" height="40" width="10">
              <position x="40" y="1930"/>
              <connectionPointOut formalParameter="">
                <relPosition x="10" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="61" height="20" width="30" negated="false">
              <position x="110" y="1940"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="60">
                  <position x="110" y="1950"/>
                  <position x="50" y="1950"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>X.Fault</variable>
            </contact>
            <coil localId="62" height="20" width="30" negated="false">
              <position x="860" y="1940"/>
              <connectionPointIn>
                <relPosition x="0" y="10"/>
                <connection refLocalId="61">
                  <position x="860" y="1950"/>
                  <position x="140" y="1950"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="30" y="10"/>
              </connectionPointOut>
              <variable>Fault</variable>
            </coil>
            <rightPowerRail localId="63" height="40" width="10">
              <position x="960" y="1930"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="62">
                  <position x="960" y="1950"/>
                  <position x="890" y="1950"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="64" height="40" width="10">
              <position x="40" y="2010"/>
              <connectionPointOut formalParameter="">
                <relPosition x="10" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <inVariable localId="65" height="30" width="110" negated="false">
              <position x="440" y="2055"/>
              <connectionPointOut>
                <relPosition x="110" y="15"/>
              </connectionPointOut>
              <expression>X.Position</expression>
            </inVariable>
            <block localId="66" typeName="MOVE" height="100" width="100">
              <position x="590" y="1990"/>
              <inputVariables>
                <variable formalParameter="EN">
                  <connectionPointIn>
                    <relPosition x="0" y="40"/>
                    <connection refLocalId="64">
                      <position x="590" y="2030"/>
                      <position x="50" y="2030"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="IN">
                  <connectionPointIn>
                    <relPosition x="0" y="80"/>
                    <connection refLocalId="65">
                      <position x="590" y="2070"/>
                      <position x="550" y="2070"/>
                    </connection>
                  </connectionPointIn>
                </variable>
              </inputVariables>
              <inOutVariables/>
              <outputVariables>
                <variable formalParameter="ENO">
                  <connectionPointOut>
                    <relPosition x="100" y="40"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="OUT">
                  <connectionPointOut>
                    <relPosition x="100" y="80"/>
                  </connectionPointOut>
                </variable>
              </outputVariables>
            </block>
            <outVariable localId="67" height="30" width="90" negated="false">
              <position x="730" y="2055"/>
              <connectionPointIn>
                <relPosition x="0" y="15"/>
                <connection refLocalId="66" formalParameter="OUT">
                  <position x="730" y="2070"/>
                  <position x="690" y="2070"/>
                </connection>
              </connectionPointIn>
              <expression>Position</expression>
            </outVariable>
            <rightPowerRail localId="68" height="40" width="10">
              <position x="960" y="2010"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="66" formalParameter="ENO">
                  <position x="960" y="2030"/>
                  <position x="690" y="2030"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
          </LD>
        </body>
      </pou>
    </pous>
  </types>
  <instances>
    <configurations>
      <configuration name="Config0">
        <resource name="Res0">
          <task name="Scan" priority="0" interval="T#10ms">
            <pouInstance name="Stage" typeName="Main"/>
          </task>
        </resource>
        <globalVars>
          <variable name="X">
            <type>
              <derived name="AXIS_REF"/>
            </type>
            <documentation>
              <xhtml:p><![CDATA[Described by [axis.X] in machine.toml]]></xhtml:p>
            </documentation>
          </variable>
        </globalVars>
      </configuration>
    </configurations>
  </instances>
</project>
